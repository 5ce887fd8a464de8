// Contexts with no display. It shares no code with the native device, whose oracle it is.
import koffi from 'koffi';

const EGL = {
  ALPHA_SIZE: 0x3021,
  RED_SIZE: 0x3024,
  DEPTH_SIZE: 0x3025,
  STENCIL_SIZE: 0x3026,
  SAMPLES: 0x3031,
  SURFACE_TYPE: 0x3033,
  NONE: 0x3038,
  RENDERABLE_TYPE: 0x3040,
  EXTENSIONS: 0x3055,
  HEIGHT: 0x3056,
  WIDTH: 0x3057,
  CONTEXT_MAJOR_VERSION: 0x3098,
  OPENGL_API: 0x30a2,
  CONTEXT_MINOR_VERSION: 0x30fb,
  CONTEXT_OPENGL_PROFILE_MASK: 0x30fd,
  PLATFORM_DEVICE: 0x313f,
  PBUFFER_BIT: 1,
  OPENGL_BIT: 8,
};

/** `gpu` is the first EGL device that is not Mesa's software one. */
export type Driver = 'llvmpipe' | 'gpu';

const ADVICE = "install Debian's libegl1, libegl-mesa0, libgl1-mesa-dri and libopengl0";

function loadLibrary() {
  try {
    return koffi.load('libEGL.so.1');
  } catch (cause) {
    throw new Error(`The comparisons need Mesa, and libEGL.so.1 did not load: ${ADVICE}`, { cause });
  }
}

const library = loadLibrary();
const getProcAddress = library.func('void *eglGetProcAddress(const char *)');

export function nativeFunction(name: string, result: string, parameters: string[]) {
  const address = getProcAddress(name);
  if (address === null) throw new Error(`The comparisons need Mesa, and EGL has no ${name}: ${ADVICE}`);
  return koffi.decode(address, koffi.proto(result, parameters));
}

const getError = library.func('int eglGetError()');
const makeCurrent = library.func('int eglMakeCurrent(void *, void *, void *, void *)');

function call(name: string, result: string, ...args: unknown[]) {
  const types = args.map((value) => (typeof value === 'number' ? 'int' : 'void *'));
  const answer = nativeFunction(name, result, types)(...args);
  if (!answer) throw new Error(`${name} failed with EGL error 0x${getError().toString(16)}`);
  return answer;
}

const attributes = (...pairs: number[]) => Int32Array.of(...pairs, EGL.NONE);

function openDisplay(driver: Driver) {
  // Mesa 22's llvmpipe has the parts of 4.6 that anygl has, but reports 4.5.
  process.env.MESA_GL_VERSION_OVERRIDE ??= '4.6';
  process.env.MESA_GLSL_VERSION_OVERRIDE ??= '460';
  const devices = new BigUint64Array(32);
  const count = new Int32Array(1);
  nativeFunction('eglQueryDevicesEXT', 'int', ['int', 'void *', 'void *'])(devices.length, devices, count);
  const isSoftware = (device: bigint) =>
    call('eglQueryDeviceStringEXT', 'str', device, EGL.EXTENSIONS).includes('EGL_MESA_device_software');
  const device = devices.subarray(0, count[0]).find((each) => isSoftware(each) === (driver === 'llvmpipe'));
  if (device === undefined) throw new Error(driver === 'gpu' ? 'EGL lists no GPU' : `EGL lists no llvmpipe: ${ADVICE}`);

  const display = call('eglGetPlatformDisplayEXT', 'void *', EGL.PLATFORM_DEVICE, device, null);
  call('eglInitialize', 'int', display, null, null);
  call('eglBindAPI', 'int', EGL.OPENGL_API);
  return display;
}

function chooseConfig(display: bigint, samples: number) {
  const count = new Int32Array(1);
  const configs = new BigUint64Array(256);
  const wanted = attributes(
    ...[EGL.SURFACE_TYPE, EGL.PBUFFER_BIT, EGL.RENDERABLE_TYPE, EGL.OPENGL_BIT],
    ...[EGL.ALPHA_SIZE, 8, EGL.DEPTH_SIZE, 24, EGL.STENCIL_SIZE, 8, EGL.SAMPLES, samples],
  );
  call('eglChooseConfig', 'int', display, wanted, configs, configs.length, count);
  const redBits = new Int32Array(1);
  const config = configs
    .subarray(0, count[0])
    .find((each) => call('eglGetConfigAttrib', 'int', display, each, EGL.RED_SIZE, redBits) && redBits[0] === 8);
  if (config === undefined) throw new Error('EGL has no RGBA8 pbuffer with depth and stencil');
  return config;
}

const displays: Partial<Record<Driver, ReturnType<typeof openDisplay>>> = {};

export const thread = { current: null as EglContext | null };

export class EglContext {
  private readonly display: bigint;
  private readonly config: bigint;
  private surface: bigint;
  private handle: bigint | null;

  constructor(driver: Driver, width: number, height: number, profile: string, share: EglContext | null, samples = 0) {
    const display = (displays[driver] ??= openDisplay(driver));
    const config = (this.config = chooseConfig(display, samples));
    const version = attributes(
      ...[EGL.CONTEXT_MAJOR_VERSION, 4, EGL.CONTEXT_MINOR_VERSION, 5],
      ...[EGL.CONTEXT_OPENGL_PROFILE_MASK, profile === 'core' ? 1 : 2],
    );
    this.display = display;
    this.surface = this.makeSurface(width, height);
    this.handle = call('eglCreateContext', 'void *', display, config, share?.handle ?? null, version);
  }

  private makeSurface(width: number, height: number): bigint {
    const size = attributes(EGL.WIDTH, width, EGL.HEIGHT, height);
    return call('eglCreatePbufferSurface', 'void *', this.display, this.config, size);
  }

  resize(width: number, height: number): void {
    const old = this.surface;
    this.surface = this.makeSurface(width, height);
    this.enter();
    call('eglDestroySurface', 'int', this.display, old);
  }

  enter(): void {
    if (this.handle === null) throw new Error('This context has been destroyed');
    if (!makeCurrent(this.display, this.surface, this.surface, this.handle)) throw new Error('eglMakeCurrent failed');
    thread.current = this;
  }

  destroy(): void {
    if (this.handle === null) return;
    makeCurrent(this.display, null, null, null);
    thread.current = null;
    call('eglDestroyContext', 'int', this.display, this.handle);
    call('eglDestroySurface', 'int', this.display, this.surface);
    this.handle = null;
  }
}
