/** The interface of the `gl` package. */
import {
  confirmHeadlessSize,
  type ContextAttributes,
  type Inspectable,
  styleAsHeadless,
  webglClasses,
} from '../../../webgl/index';
import { contextFor, surfaceOf } from './backing';
import { CanvasElement } from './canvas';

export interface HeadlessAttributes extends ContextAttributes {
  createWebGL2Context?: boolean;
}

export interface HeadlessExtensions extends Inspectable {
  getExtension(name: 'STACKGL_resize_drawingbuffer'): { resize(width: number, height: number): void };
  getExtension(name: 'STACKGL_destroy_context'): { destroy(): void };
  resize(width: number, height: number): void;
  destroy(): void;
  [Symbol.dispose](): void;
}

function checkSize(width: number, height: number): void {
  if (!(width >= 1 && height >= 1 && Math.max(width, height) < 2 ** 31))
    throw new RangeError(`A drawing buffer cannot be ${width}×${height} pixels.`);
}

/** A WebGL 1 context, or with `createWebGL2Context` a WebGL 2 one. It is antialiased only if asked. */
export function createHeadlessContext(
  width: number,
  height: number,
  attributes: HeadlessAttributes & { createWebGL2Context: true },
): HeadlessExtensions & WebGL2RenderingContext;
export function createHeadlessContext(
  width: number,
  height: number,
  attributes?: HeadlessAttributes,
): HeadlessExtensions & WebGLRenderingContext;
export function createHeadlessContext(width: number, height: number, attributes?: HeadlessAttributes): object {
  checkSize(width, height);
  const canvas = Object.assign(new CanvasElement(), { width, height });
  const resize = (newWidth: number, newHeight: number): void => {
    checkSize(newWidth, newHeight);
    Object.assign(canvas, { width: newWidth, height: newHeight });
    confirmHeadlessSize(context);
  };
  const destroy = (): void => surfaceOf(canvas)!.destroy();
  const extensions = { STACKGL_resize_drawingbuffer: { resize }, STACKGL_destroy_context: { destroy } };
  const kind = attributes?.createWebGL2Context ? 'webgl2' : 'webgl';
  const context = contextFor(canvas, kind, { antialias: false, ...attributes }, globalThis, {
    extensions,
    headless: true,
  })!;
  styleAsHeadless(context);
  try {
    confirmHeadlessSize(context);
  } catch (error) {
    destroy();
    throw error;
  }
  return Object.assign(context, { resize, destroy, [Symbol.dispose]: destroy });
}

Object.assign(createHeadlessContext, webglClasses());
