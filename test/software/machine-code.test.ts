// How hot kernels become machine code, as a program sees it. The choice is made once, so each test has a process.
import { describe, expect, test } from 'vitest';
import { MACHINE_ENCODERS } from '../support/encoders';
import { resultOf } from '../support/processes';
import { HOT_DRAWS, WITHOUT_KOFFI } from '../support/user-programs';

const NAMES = { wasm: 'WebAssembly SIMD', avx2: 'AVX2', avx512: 'AVX-512' };
const WIDEST = MACHINE_ENCODERS.at(-1) ?? 'wasm';

const run = (encoder: string, body: string, start = {}) =>
  resultOf(`${HOT_DRAWS} ${body}`, { ...start, env: { ANYGL_KERNELS: encoder } });
const RENDERER = 'const gl = createContext(); return gl.getString(gl.RENDERER);';
const FAILURE = 'return messageOf(createContext);';

test.each(['', 'wasm', ...MACHINE_ENCODERS])('RENDERER names the encoder when ANYGL_KERNELS is "%s"', (encoder) => {
  expect(run(encoder, RENDERER)).toContain(NAMES[encoder || WIDEST]);
});

test('an encoder that is unknown, or that this computer lacks, is refused with the reason', () => {
  expect(run('neon', FAILURE)).toContain('ANYGL_KERNELS must be wasm or avx2 or avx512, and is "neon"');
  for (const encoder of ['avx2', 'avx512'].filter((each) => !MACHINE_ENCODERS.includes(each))) {
    expect(run(encoder, FAILURE)).toMatch(new RegExp(`ANYGL_KERNELS=${encoder} cannot be had: .*(lacks|needs Linux)`));
  }
});

test('a small job does not load koffi', () => {
  const body = `paint(8); drawHeavily(createContext({ width: 4, height: 4 }), 2);
    return Object.keys(require.cache).filter((file) => /koffi/.test(file));`;
  expect(run('', body)).toEqual([]);
});

describe.runIf(MACHINE_ENCODERS.length > 0)('where machine code can run', () => {
  const ONE_PICTURE = 'return [hotPicture(createContext, { threads: 1 }), codeBytes() > 0];';
  let known: string | undefined;
  const picture = () => (known ??= run('wasm', ONE_PICTURE)[0]);

  test.each([1, 3])('a draw on %i threads that is promoted on its way has the bytes of WebAssembly', (threads) => {
    const body = `const before = codeBytes(); return [hotPicture(createContext, { threads: ${threads} }), codeBytes() > before];`;
    expect(run('', body)).toEqual([picture(), true]);
  });

  test('WebAssembly, when it is forced, stays', () => expect(run('wasm', ONE_PICTURE)).toEqual([picture(), false]));

  /** Stands between anygl and a function of the C library. */
  const intercepting = (name: string, wrapper: string) => `{
    const koffi = require('koffi');
    const load = (file) => ({
      func: (text, real = koffi.load(file).func(text)) => (/ (${name})\\(/.test(text) ? ${wrapper} : real),
    });
    require.cache[require.resolve('koffi')].exports = { ...koffi, load };
  }`;

  const REFUSALS = {
    'koffi is missing': [WITHOUT_KOFFI, 'absent'],
    'executable memory is refused': [intercepting('mprotect', '() => -1'), 'refuses executable memory'],
    "koffi's stack is small": [
      "require('koffi').config({ sync_stack_size: 65536 }); require('koffi').load(null)",
      'stack',
    ],
  };

  test.each(Object.entries(REFUSALS))('when %s, WebAssembly serves unless another is forced', (_, [before, reason]) => {
    const body = `const drawn = hotPicture(createContext, { threads: 1 }), gl = createContext();
      return [drawn, gl.getString(gl.RENDERER)];`;
    expect(run('', body, { before })).toEqual([picture(), expect.stringContaining(NAMES.wasm)]);
    expect(run(WIDEST, FAILURE, { before })).toMatch(new RegExp(`cannot be had: .*${reason}`));
  });

  test('under `ulimit -v`, where the heap cannot cover all addresses, WebAssembly serves', () => {
    const start = { addressKilobytes: 4 * 2 ** 20, flags: ['--disable-wasm-trap-handler'] };
    expect(run('', RENDERER, start)).toContain(NAMES.wasm);
    expect(run(WIDEST, FAILURE, start)).toContain('needs 4 GB of address space');
  });

  test.each([1, 2, 3, 4])('when the system refuses the pages of kernel %i, no byte changes', (number) => {
    const before = intercepting('mprotect', '(...operands) => (--globalThis.left === 0 ? -1 : real(...operands))');
    const body = `createContext(); globalThis.left = ${number}; return [hotPicture(createContext), left <= 0];`;
    expect(run(WIDEST, body, { before })).toEqual([picture(), true]);
  });

  test('no page of code is ever writable and executable', () => {
    // V8's own pages may be both, so the test follows the addresses that anygl maps.
    const wrapper = `(...operands) => {
      const result = real(...operands), address = operands[0];
      (globalThis.seen ??= new Set()).add(mappings().find(({ start, end }) => start <= address && address < end).rights);
      return result;
    }`;
    const body = 'globalThis.mappings = mappings; hotPicture(createContext, { threads: 1 }); return [...seen];';
    expect(run(WIDEST, body, { before: intercepting('mprotect', wrapper) })).toEqual(['r-xp', 'rw-p']);
  });

  test('the code of deleted programs and destroyed contexts is unmapped', () => {
    const body = `const gl = createContext({ width: 8, height: 8 }), other = createContext({ width: 8, height: 8 });
      const before = codeBytes(), programs = [];
      for (let count = 1; count <= 10; count++) {
        for (const each of [gl, other]) drawHeavily(each, count);
        programs.push(gl.getParameter(gl.CURRENT_PROGRAM));
      }
      const all = codeBytes() - before;
      gl.useProgram(0);
      for (const program of programs) gl.deleteProgram(program);
      other.clear(other.COLOR_BUFFER_BIT);
      other.finish();
      const half = codeBytes() - before;
      other.destroy();
      return [all, half, codeBytes() - before];`;
    const [all, ...later] = run(WIDEST, body);
    expect(all).toBeGreaterThanOrEqual(20 * 4096);
    expect(later).toEqual([all / 2, 0]);
  });

  test.each(MACHINE_ENCODERS)('under %s, fuel ends an endless shader and other contexts go on', (encoder) => {
    const body = `const lost = createContext({ width: 256, height: 256, threads: 2, fuel: 1e6 });
      const message = messageOf(() => (drawHeavily(lost, 'i + 1'), lost.toPNG()));
      return [message, hotPicture(createContext, { threads: 2 })];`;
    expect(run(encoder, body)).toEqual([expect.stringContaining('`fuel` option'), picture()]);
  });

  /** The Worker draws, says so, and stays until it is terminated. */
  function drawInWorker(env: Record<string, string>) {
    const inWorker = `${HOT_DRAWS} const { createContext } = require('anygl');
      const drawn = hotPicture(createContext, { threads: 2 }), gl = createContext({ width: 4096, height: 4096 });
      const renderer = gl.getString(gl.RENDERER);
      gl.destroy();
      const report = () => [drawn, renderer, codeBytes() > 0, Object.keys(require.cache).some((file) => /koffi/.test(file))];
      require('node:worker_threads').parentPort.on('message', function () { this.postMessage(report()); });`;
    const body = `const worker = new (require('node:worker_threads').Worker)(${JSON.stringify(inWorker)}, { eval: true });
      const answer = () => (worker.postMessage(0), require('node:events').once(worker, 'message'));
      await answer();
      // By then the context's memory is due to go back to the system.
      await sleep(2500);
      const [report] = await answer();
      await worker.terminate();
      return [...report, codeBytes()];`;
    return resultOf(`${HOT_DRAWS} ${body}`, { env: { ANYGL_KERNELS: '', ...env } });
  }

  test("a program's own Worker loads no koffi, since to be stopped meanwhile would abort the process", () => {
    expect(drawInWorker({})).toEqual([picture(), expect.stringContaining(NAMES.wasm), false, false, 0]);
  });

  test('with leave, it serves in a Worker and its pool, and is unmapped when that is terminated', () => {
    const outcome = drawInWorker({ ANYGL_KOFFI_IN_WORKERS: '1' });
    expect(outcome).toEqual([picture(), expect.stringContaining(NAMES[WIDEST]), true, true, 0]);
  });

  test('a listener for the exit can finish a draw that is under way, and make another', () => {
    const body = `const gl = createContext({ width: 512, height: 512, threads: 2 });
      gl.finish = gl.flush;
      for (const deadline = Date.now() + 1000; Date.now() < deadline; await gl.finishAsync()) drawHeavily(gl, 20);
      drawHeavily(gl, 300);
      process.on('exit', () => console.log(JSON.stringify([gl.toPNG().length > 0, hotPicture(createContext, { threads: 2 })])));
      process.exit(0);`;
    expect(run(WIDEST, body)).toEqual([true, picture()]);
  });

  test.each([0, 40, 80, 400])('the process can exit %i ms into a draw that would take hours', (delay) => {
    const body = `const gl = createContext({ width: 2048, height: 2048, threads: 3 });
      gl.finish = gl.flush;
      drawHeavily(gl, 1e6);
      gl.finishAsync();
      await sleep(${delay});
      console.log(workers > 0);
      process.exit(0);`;
    expect(run(WIDEST, body)).toBe(true);
  });
});
