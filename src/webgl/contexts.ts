import { describeValue } from '../gl/errors';
import { takeSnapshot, type Snapshot } from '../gl/snapshot/snapshot';
import { WEBGL1_CONSTANTS, WEBGL2_CONSTANTS } from './constants.generated';
import * as extensions from './extensions';
import { defineMethods, Facade, sessionOf, type Implementation } from './facade';
import { asInterface, defineConstants } from './idl';
import * as buffers from './methods/buffers';
import * as drawing from './methods/drawing';
import * as framebuffers from './methods/framebuffers';
import * as parameters from './methods/parameters';
import * as programs from './methods/programs';
import * as reading from './methods/reading';
import * as status from './methods/status';
import * as textures from './methods/textures';
import * as uniforms from './methods/uniforms';
import * as uploads from './methods/uploads';

const WEBGL1_CALLS = {
  ...buffers.webgl1,
  ...drawing.webgl1,
  ...framebuffers.webgl1,
  ...parameters.webgl1,
  ...programs.webgl1,
  ...status.webgl1,
  ...extensions.webgl1,
  ...textures.webgl1,
  ...uniforms.webgl1,
  ...uploads.webgl1,
  ...reading.webgl1,
};

const WEBGL2_CALLS = {
  ...WEBGL1_CALLS,
  ...buffers.webgl2,
  ...drawing.webgl2,
  ...framebuffers.webgl2,
  ...parameters.webgl2,
  ...programs.webgl2,
  ...textures.webgl2,
  ...uniforms.webgl2,
  ...uploads.webgl2,
};

/** The type checker thus proves that no method of the DOM's interface is missing. */
type EveryCall<Interface> = {
  [Name in keyof Interface as Interface[Name] extends Function ? Name : never]: Implementation;
};

function keepSrgb(facade: Facade, space: string): void {
  if (space === 'display-p3')
    sessionOf(facade).log(`the colour space stays "srgb": anygl has no ${describeValue(space)}`);
}

function inspect(this: Facade): Snapshot {
  return takeSnapshot(sessionOf(this).gl);
}

/** Libraries tell the two versions apart with `instanceof`, so neither class extends the other. */
function contextClass(
  name: string,
  constants: Record<string, number>,
  calls: Record<string, Implementation>,
): typeof Facade {
  class RenderingContext extends Facade {
    get canvas(): object {
      return sessionOf(this).host.canvas;
    }

    get drawingBufferWidth(): number {
      return sessionOf(this).isLost ? 0 : sessionOf(this).size.width;
    }

    get drawingBufferHeight(): number {
      return sessionOf(this).isLost ? 0 : sessionOf(this).size.height;
    }

    get drawingBufferFormat(): number {
      return sessionOf(this).format;
    }

    get drawingBufferColorSpace(): string {
      return 'srgb';
    }

    set drawingBufferColorSpace(space: string) {
      keepSrgb(this, space);
    }

    get unpackColorSpace(): string {
      return 'srgb';
    }

    set unpackColorSpace(space: string) {
      keepSrgb(this, space);
    }
  }
  asInterface(name, RenderingContext);
  defineConstants(RenderingContext, constants);
  defineConstants(RenderingContext.prototype, constants);
  defineMethods(RenderingContext.prototype, calls);
  // Not enumerable, since scripts wrap or list a context's methods and expect only the standard ones.
  Object.defineProperty(RenderingContext.prototype, 'inspect', { value: inspect, writable: true, configurable: true });
  return RenderingContext;
}

let webgl1: typeof Facade | undefined;
let webgl2: typeof Facade | undefined;

export function classOfContext(api: 'webgl1' | 'webgl2'): typeof Facade {
  if (api === 'webgl1') {
    return (webgl1 ??= contextClass(
      'WebGLRenderingContext',
      WEBGL1_CONSTANTS,
      WEBGL1_CALLS satisfies EveryCall<WebGLRenderingContext>,
    ));
  }
  const constants = { ...WEBGL1_CONSTANTS, ...WEBGL2_CONSTANTS };
  return (webgl2 ??= contextClass(
    'WebGL2RenderingContext',
    constants,
    WEBGL2_CALLS satisfies EveryCall<WebGL2RenderingContext>,
  ));
}
