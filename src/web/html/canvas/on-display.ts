/** Shows canvases on the display of `anygl view` or `anygl record`. */
import type { Picture } from '../../../gl/pixels/webgl-unpack';
import { type Display, isOpaque } from '../../../platform/display';
import { bytesAs } from '../images/pictures';
import type { Surface } from './backing';

export function putOnDisplay(display: Display, canvas: object, surface: Surface, picture: () => Picture): void {
  const { context, destroy } = surface;
  const gl = context && 'drawingBufferWidth' in context ? (context as WebGLRenderingContext) : null;
  surface.destroy = () => {
    display.close(canvas);
    destroy();
  };
  display.open({
    owner: canvas,
    kind: gl ? 'webgl' : 'flat',
    read() {
      const taken = picture();
      return {
        width: taken.width,
        height: taken.height,
        bytes: gl && isOpaque(taken.bytes) ? taken.bytes : bytesAs(taken, false),
      };
    },
    finish: () => gl?.finish(),
  });
}
