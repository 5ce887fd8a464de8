// Scenes are written once, and run both on anygl and in a browser.

export const SIDE = 192;

/** Files as `data:` URLs. */
export interface Assets {
  png: string;
  jpeg: string;
  /** A binary glTF with the PNG inside it. */
  glb: string;
}

/** Leaves its picture on the canvas, which is `SIDE` pixels square. It may give a function that cleans up. */
export type LibraryScene = (canvas: HTMLCanvasElement, assets: Assets) => Promise<void | (() => void)>;

export async function imageFrom(url: string): Promise<HTMLImageElement> {
  const image = new Image();
  image.src = url;
  await image.decode();
  return image;
}

/** Gives the picture as a `data:` URL. */
export async function runScene(scene: LibraryScene, assets: Assets): Promise<string> {
  const canvas = document.createElement('canvas');
  canvas.width = canvas.height = SIDE;
  const cleanUp = await scene(canvas, assets);
  const picture = canvas.toDataURL();
  const error = (canvas.getContext('webgl2') ?? canvas.getContext('webgl'))!.getError();
  cleanUp?.();
  if (error !== 0) throw new Error(`The scene left the error 0x${error.toString(16)}`);
  return picture;
}
