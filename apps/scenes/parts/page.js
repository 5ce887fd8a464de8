// What the scenes share. Each file of the folder above exports `draw`, which gives a PNG as a `data:` URL, and runs
// unchanged on anygl and in a browser. In both, the page's address is the repository's root.

export const SIDE = 256;

/** A file that `files/` has made. */
export const madeFile = (name) => `${new URL('apps/made/', location.href)}${name}`;

export const packageFile = (name) => new URL(`apps/node_modules/${name}`, location.href).href;

export function addElement(name, side = SIDE) {
  const element = document.createElement(name);
  element.style.cssText = `position: relative; width: ${side}px; height: ${side}px`;
  if (name === 'canvas') element.width = element.height = side;
  return document.body.appendChild(element);
}

export const nextFrame = () => new Promise(requestAnimationFrame);

/** Gives the family's name. A font from a file has the same shapes on every machine. */
export async function loadFont() {
  document.fonts.add(await new FontFace('Scene Sans', `url(${madeFile('sans.ttf')})`).load());
  return 'Scene Sans';
}

/** For libraries that stack several canvases. */
export function flatten(container) {
  const context = Object.assign(document.createElement('canvas'), { width: SIDE, height: SIDE }).getContext('2d');
  context.fillStyle = 'white';
  context.fillRect(0, 0, SIDE, SIDE);
  for (const canvas of container.querySelectorAll('canvas')) context.drawImage(canvas, 0, 0);
  return context.canvas.toDataURL();
}

/** Points that fill the unit disc evenly, as a sunflower's seeds do. */
export const seeds = (count) =>
  Array.from({ length: count }, (_, index) => {
    const [radius, angle] = [Math.sqrt((index + 0.5) / count), index * 2.399963];
    return { index, radius, x: radius * Math.cos(angle), y: radius * Math.sin(angle) };
  });
