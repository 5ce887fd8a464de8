import type { Device } from '../../device/device';
import type { Rectangle, Surface, Vector4 } from '../../device/state';

export const cornersOf = ({ x, y, width, height }: Rectangle): Vector4 => [x, y, x + width, y + height];

/** Copies colours or depths one for one, converting or resolving them as the two surfaces require. */
export function copyArea(
  device: Device,
  source: Surface,
  area: Rectangle,
  destination: Surface,
  x: number,
  y: number,
): void {
  const { depth, stencil } = destination.texture.description.format;
  const sourceCorners = cornersOf(area);
  const destinationCorners = cornersOf({ ...area, x, y });
  const blit = { source, sourceCorners, destination, destinationCorners, linear: false, scissor: null, srgb: false };
  if (depth) device.blit({ ...blit, aspect: 'depth' });
  if (stencil) device.blit({ ...blit, aspect: 'stencil' });
  if (!depth && !stencil) device.blit({ ...blit, aspect: 'colour' });
}
