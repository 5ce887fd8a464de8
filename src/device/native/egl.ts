/** Chooses an EGL device, and makes contexts on it that have no surface. */
import * as GL from '../../constants.generated';
import { openGL } from './functions';
import { bindFunctions, unavailable, type Functions } from './library';
import { missingFeatures } from './requirements';

const EGL = {
  NONE: 0x3038,
  EXTENSIONS: 0x3055,
  CONTEXT_MAJOR_VERSION: 0x3098,
  OPENGL_API: 0x30a2,
  CONTEXT_MINOR_VERSION: 0x30fb,
  CONTEXT_OPENGL_PROFILE_MASK: 0x30fd,
  CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT: 0x2,
  PLATFORM_DEVICE: 0x313f,
  CONTEXT_OPENGL_ROBUST_ACCESS: 0x31b2,
  CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY: 0x31bd,
  LOSE_CONTEXT_ON_RESET: 0x31bf,
};

const SIGNATURES = {
  getError: 'i:',
  queryDevicesEXT: 'u:ipp',
  queryDeviceStringEXT: 's:pi',
  getPlatformDisplayEXT: 'p:upp',
  initialize: 'u:ppp',
  queryString: 's:pi',
  bindAPI: 'u:u',
  createContext: 'p:pppp',
  destroyContext: 'u:pp',
  makeCurrent: 'u:pppp',
  getCurrentContext: 'p:',
  getCurrentDisplay: 'p:',
} as const;

let egl: Functions<typeof SIGNATURES>;
let current: EglContext | null = null;

const failed = (what: string): Error => new Error(`${what} (EGL error 0x${egl.getError().toString(16)})`);

export class EglContext {
  private readonly handle: bigint;
  private holders = 1;

  constructor(private readonly display: bigint) {
    // The compatibility profile has the luminance formats and the two-sided polygon mode.
    const attributes = [
      [EGL.CONTEXT_MAJOR_VERSION, 4, EGL.CONTEXT_MINOR_VERSION, 5],
      [EGL.CONTEXT_OPENGL_PROFILE_MASK, EGL.CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT],
      [EGL.CONTEXT_OPENGL_ROBUST_ACCESS, 1],
      [EGL.CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY, EGL.LOSE_CONTEXT_ON_RESET, EGL.NONE],
    ];
    if (!egl.bindAPI(EGL.OPENGL_API)) throw failed('it has no desktop OpenGL');
    const handle = egl.createContext(display, null, null, Int32Array.from(attributes.flat()));
    if (handle === null) throw failed('it gave no OpenGL 4.5 compatibility context with robust buffer access');
    this.handle = handle;
  }

  /** Every run of OpenGL calls starts with this. */
  enter(): void {
    if (current !== this) EglContext.makeCurrent(this);
  }

  private static makeCurrent(context: EglContext): void {
    if (!egl.makeCurrent(context.display, null, null, context.handle)) throw failed('eglMakeCurrent failed');
    current = context;
  }

  /**
   * Runs `calls` here, and puts back whichever context was current. It is for finalizers, which do not trust `current`:
   * they can run after a later copy of anygl has taken the thread, as happens between Jest's files.
   */
  visit(calls: () => void): void {
    const [display, handle] = [egl.getCurrentDisplay(), egl.getCurrentContext()];
    if (handle === this.handle) return calls();
    if (egl.makeCurrent(this.display, null, null, this.handle)) calls();
    egl.makeCurrent(display ?? this.display, null, null, handle);
  }

  hold(): void {
    this.holders++;
  }

  /** The last release frees every object of the context. */
  release(): void {
    if (--this.holders > 0) return;
    if (egl.getCurrentContext() === this.handle) egl.makeCurrent(this.display, null, null, null);
    if (current === this) current = null;
    egl.destroyContext(this.display, this.handle);
  }
}

/** A display is shared by every thread and library of the process, so it is never terminated. */
function openDisplay(device: bigint): bigint {
  const display = egl.getPlatformDisplayEXT(EGL.PLATFORM_DEVICE, device, null);
  if (display === null || !egl.initialize(display, null, null)) throw failed('it did not initialise');
  const extensions = egl.queryString(display, EGL.EXTENSIONS)?.split(' ') ?? [];
  const lacking = ['EGL_KHR_no_config_context', 'EGL_KHR_surfaceless_context'].find((it) => !extensions.includes(it));
  if (lacking) throw new Error(`it lacks ${lacking}`);
  return display;
}

function openChecked(device: bigint): EglContext {
  const context = new EglContext(openDisplay(device));
  try {
    context.enter();
    const missing = missingFeatures(openGL());
    if (missing.length > 0) throw new Error(`${openGL().getString(GL.RENDERER)} lacks ${missing.join(', ')}`);
    return context;
  } catch (error) {
    context.release();
    throw error;
  }
}

export interface EglDevice {
  readonly index: number;
  readonly software: boolean;
}

function listDevices(): (EglDevice & { handle: bigint })[] {
  const count = new Int32Array(1);
  egl.queryDevicesEXT(0, null, count);
  const handles = new BigUint64Array(count[0]);
  if (handles.length === 0 || !egl.queryDevicesEXT(handles.length, handles, count)) return [];
  return Array.from(handles.subarray(0, count[0]), (handle, index) => {
    const software = egl.queryDeviceStringEXT(handle, EGL.EXTENSIONS)?.includes('EGL_MESA_device_software') ?? false;
    return { handle, index, software };
  });
}

/** The devices to try, in order. A GPU that fails is an error, and no reason to run on the CPU. */
export function candidates<Device extends EglDevice>(devices: Device[], choice: string | undefined): Device[] {
  if (devices.length === 0) unavailable("EGL lists no device. Install the GPU's driver, or Mesa");
  const kindOf = (device: Device): string => (device.software ? 'software' : 'gpu');
  const wanted = choice || (devices.every((device) => device.software) ? 'software' : 'gpu');
  const chosen = devices.filter((device) => wanted === kindOf(device) || wanted === String(device.index));
  const listed = devices.map((device) => `${device.index} (${kindOf(device)})`).join(', ');
  if (chosen.length === 0) unavailable(`ANYGL_EGL_DEVICE is "${choice}", and EGL lists only ${listed}`);
  return chosen;
}

export function openEglContext(): { context: EglContext; deviceIndex: number } {
  egl ??= bindFunctions('egl', SIGNATURES);
  const faults: string[] = [];
  for (const { handle, index } of candidates(listDevices(), process.env.ANYGL_EGL_DEVICE)) {
    try {
      return { context: openChecked(handle), deviceIndex: index };
    } catch (error) {
      faults.push(`EGL device ${index}: ${(error as Error).message}`);
    }
  }
  return unavailable(`${faults.join('; ')}. ANYGL_EGL_DEVICE chooses another: "gpu", "software" or an index`);
}
