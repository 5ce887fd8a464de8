/**
 * The system's OpenGL with anygl's calling conventions and none of its code: the oracle and the benchmark peer.
 * As in C, a bad pointer or a mapping used after its unmap crashes the process.
 */
import koffi from 'koffi';
import { createRequire } from 'node:module';
import { compile, plainMethod, raw } from './commands';
import { EglContext, thread, type Driver } from './egl';
import { getterMethod } from './getters';
import { commands, constants as GL } from './registry';

export interface MesaOptions {
  width?: number;
  height?: number;
  samples?: number;
  profile?: 'core' | 'compatibility';
  errors?: 'throw' | 'record';
  share?: unknown;
  driver?: Driver;
}

const STRINGS = [GL.VENDOR, GL.RENDERER, GL.VERSION, GL.SHADING_LANGUAGE_VERSION, GL.EXTENSIONS];
const DebugCallback = koffi.pointer(koffi.proto('void', ['uint', 'uint', 'uint', 'uint', 'int', 'str', 'void *']));

class MesaContext {
  // Constants and commands come from the prototype's proxy.
  // oxlint-disable-next-line typescript/no-explicit-any
  [name: string]: any;

  readonly egl: EglContext;
  width: number;
  height: number;
  readonly clientArrays = new Set<unknown>();
  insideBegin = false;
  callback: bigint | null = null;

  constructor({ width = 300, height = 150, samples, profile = 'core', share, driver = 'llvmpipe' }: MesaOptions) {
    this.egl = new EglContext(driver, width, height, profile, (share as MesaContext | undefined)?.egl ?? null, samples);
    this.width = width;
    this.height = height;
    // A new pbuffer holds anything.
    this.clear(GL.COLOR_BUFFER_BIT | GL.DEPTH_BUFFER_BIT | GL.STENCIL_BUFFER_BIT);
  }

  /** Unlike anygl's, it leaves anything in the new buffers. */
  resize(width: number, height: number) {
    this.egl.resize(width, height);
    Object.assign(this, { width, height });
  }

  keep(pointer: unknown) {
    if (typeof pointer === 'object') this.clientArrays.add(pointer);
    return pointer;
  }

  getParameter(pname: number) {
    return STRINGS.includes(pname) ? this.getString(pname) : this.getDoublev(pname);
  }

  getUniform(program: number, location: number) {
    const { type } = Array.from({ length: this.getProgramParameter(program, GL.ACTIVE_UNIFORMS) }, (_, index) =>
      this.getActiveUniform(program, index),
    ).find(({ name, size }) => {
      const first = this.getUniformLocation(program, name);
      return first !== -1 && location >= first && location < first + size;
    }) ?? { type: GL.FLOAT };
    const value = this.getUniformdv(program, location);
    if (![GL.BOOL, GL.BOOL_VEC2, GL.BOOL_VEC3, GL.BOOL_VEC4].includes(type)) return value;
    return Array.isArray(value) ? value.map(Boolean) : Boolean(value);
  }

  getShaderPrecisionFormat(shaderType: number, precisionType: number) {
    this.egl.enter();
    const [range, precision] = [new Int32Array(2), new Int32Array(1)];
    raw('GetShaderPrecisionFormat')(shaderType, precisionType, range, precision);
    return { rangeMin: range[0], rangeMax: range[1], precision: precision[0] };
  }

  debugMessageCallback(listener: ((...message: unknown[]) => void) | null) {
    this.enable(GL.DEBUG_OUTPUT_SYNCHRONOUS);
    const previous = this.callback;
    const relay = (source, type, id, severity, _length, message) => listener!(source, type, id, severity, message);
    this.callback = listener && koffi.register(relay, DebugCallback);
    raw('DebugMessageCallback')(this.callback, null);
    if (previous !== null) koffi.unregister(previous);
  }

  getDebugMessageLog(count: number) {
    this.egl.enter();
    const fields = Array.from({ length: 5 }, () => new Uint32Array(1));
    const text = Buffer.alloc(4096);
    const messages: unknown[] = [];
    while (messages.length < count && raw('GetDebugMessageLog')(1, text.length, ...fields, text)) {
      const [source, type, id, severity, length] = fields.map(([value]) => value);
      messages.push({ source, type, id, severity, message: text.toString('utf8', 0, length - 1) });
    }
    return messages;
  }

  toPNG(): Buffer {
    const { PNG } = createRequire(import.meta.url)('pngjs');
    const { width, height } = this;
    const pixels = Buffer.alloc(width * height * 4);
    const bound = this.getParameter(GL.READ_FRAMEBUFFER_BINDING);
    this.bindFramebuffer(GL.READ_FRAMEBUFFER, 0);
    this.readPixels(0, 0, width, height, GL.RGBA, GL.UNSIGNED_BYTE, pixels);
    this.bindFramebuffer(GL.READ_FRAMEBUFFER, bound);
    const rows = Array.from({ length: height }, (_, y) => pixels.subarray(y * width * 4, (y + 1) * width * 4));
    return PNG.sync.write({ width, height, data: Buffer.concat(rows.reverse()) });
  }

  async toPNGAsync() {
    return this.toPNG();
  }

  async finishAsync() {
    this.finish();
  }

  destroy() {
    this.egl.destroy();
    if (this.callback !== null) koffi.unregister(this.callback);
    this.callback = null;
  }

  [Symbol.dispose]() {
    this.destroy();
  }
}

function recording(name: string) {
  const command = name[0].toUpperCase() + name.slice(1);
  const method = getterMethod(command) ?? (command in commands ? plainMethod(command) : null);
  return method ? compile(method, { thread }, 'if (thread.current !== this.egl) this.egl.enter();') : undefined;
}

function throwing(name: string) {
  const method = recording(name);
  if (method === undefined || name === 'getError') return method;
  return function (this: MesaContext, ...args: unknown[]) {
    const result = method.apply(this, args);
    // Asking for the error between begin and end is itself an error.
    if (name === 'begin' || name === 'end') this.insideBegin = name === 'begin' && (args[0] as number) <= GL.POLYGON;
    const code = this.insideBegin ? 0 : (raw('GetError')() as number);
    if (code === 0) return result;
    const message = `${name}: ${Object.keys(GL).find((key) => GL[key] === code)}`;
    throw Object.assign(new Error(message), { name: 'GLError', code, call: name, rule: 'rejected by the driver' });
  };
}

const MAKERS = { record: recording, throw: throwing };

/** Each member is made at its first use and then stands on an ordinary prototype, where calls are fast. */
function contextClass(errors: keyof typeof MAKERS) {
  class Context extends MesaContext {}
  const members = new Proxy(MesaContext.prototype, {
    get(target, name, receiver) {
      if (typeof name !== 'string') return Reflect.get(target, name, receiver);
      const value = name in target ? target[name] : (GL[name] ?? MAKERS[errors](name));
      if (value !== undefined) Object.defineProperty(Context.prototype, name, { value, writable: true });
      return value;
    },
  });
  Object.setPrototypeOf(Context.prototype, members);
  return Context;
}

const CLASSES = { record: contextClass('record'), throw: contextClass('throw') };

/** Takes the options of `createContext`. Threads are llvmpipe's own: set LP_NUM_THREADS before the first context. */
export function createMesaContext(options: MesaOptions = {}): MesaContext {
  return new CLASSES[options.errors ?? 'throw'](options);
}
