import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { OutOfMemory } from '../../src/device/resources';
import { Allocator, classHolding, classOf, smallestOfClass } from '../../src/device/software/memory/allocator';
import { BlockPool } from '../../src/device/software/memory/blocks';
import { Heap } from '../../src/device/software/memory/heap';

const MB = 2 ** 20;

describe('the allocator', () => {
  test('a size class is the tightest that holds its size', () => {
    fc.assert(
      fc.property(fc.integer({ min: 1, max: 2 ** 26 }), (units) => {
        expect(smallestOfClass(classOf(units))).toBeLessThanOrEqual(units);
        expect(smallestOfClass(classHolding(units))).toBeGreaterThanOrEqual(units);
        expect(smallestOfClass(classHolding(units) - 1)).toBeLessThan(units);
      }),
      { seed: 1, numRuns: 1000 },
    );
  });

  test('ranges never overlap, fail only when no gap fits, and join up again', () => {
    const LIMIT = 2000;
    const step = fc.oneof(fc.record({ take: fc.integer({ min: 1, max: 300 }) }), fc.record({ free: fc.nat() }));
    fc.assert(
      fc.property(fc.array(step, { minLength: 100, maxLength: 300 }), (steps) => {
        const allocator = new Allocator(1);
        const live: { start: number; units: number }[] = [];
        const owned = new Uint8Array(LIMIT).fill(1, 0, 1);
        for (const each of steps) {
          if ('take' in each) {
            const start = allocator.allocate(each.take, LIMIT);
            if (start < 0) {
              expect(owned.join('')).not.toContain('0'.repeat(each.take));
              continue;
            }
            expect(start + each.take).toBeLessThanOrEqual(LIMIT);
            expect(owned.subarray(start, start + each.take).includes(1)).toBe(false);
            owned.fill(1, start, start + each.take);
            live.push({ start, units: each.take });
          } else if (live.length > 0) {
            const [{ start, units }] = live.splice(each.free % live.length, 1);
            allocator.free(start);
            owned.fill(0, start, start + units);
          }
        }
        for (const { start } of live) allocator.free(start);
        expect([allocator.top, allocator.usedUnits]).toEqual([1, 0]);
      }),
      { seed: 2, numRuns: 60 },
    );
  });

  test('freeing twice is refused', () => {
    const allocator = new Allocator(1);
    const start = allocator.allocate(4, 100);
    allocator.free(start);
    expect(() => allocator.free(start)).toThrow(/Nothing is allocated/);
  });
});

describe('the heap', () => {
  test('zeroed blocks are zeros, in used memory and in fresh', () => {
    const heap = new Heap();
    const used = heap.allocate(1000);
    heap.fill(used, 7, 1000);
    heap.free(used);
    const address = heap.allocateZeroed(5000);
    expect(address).toBe(used);
    expect(heap.u8.subarray(0, address + 5000).every((byte) => byte === 0)).toBe(true);
  });

  test('addresses above 2 GB work, and a large zeroed block is not touched', () => {
    const heap = new Heap();
    const before = process.memoryUsage.rss();
    heap.allocateZeroed(3000 * MB);
    expect(process.memoryUsage.rss() - before).toBeLessThan(100 * MB);
    const [a, b] = [heap.allocate(4096), heap.allocate(4096)];
    expect(a).toBeGreaterThan(2 ** 31);
    for (const data of [Float32Array.of(1, 2), Float32Array.from({ length: 1000 }, (_, i) => i)]) {
      heap.write(a + 4, data);
      heap.copy(b + 1, a + 4, data.byteLength);
      const back = new Float32Array(data.length);
      heap.read(b + 1, back);
      expect(back).toEqual(data);
    }
    expect(() => heap.allocate(2000 * MB)).toThrow(OutOfMemory);
  });

  test('every kind of view is copied bit for bit, at every offset', () => {
    const heap = new Heap();
    const address = heap.allocate(4096);
    const kinds = [Uint8Array, Int8Array, Uint16Array, Int32Array, Uint32Array, Float32Array, Float64Array, DataView];
    for (const length of [8, 64, 2048]) {
      // As floats, these are signalling NaNs.
      const bytes = Uint8Array.from({ length }, (_, i) => [i, 0, 0x80, 0x7f][i & 3]);
      for (const View of kinds) {
        for (let offset = 0; offset < 9; offset++) {
          heap.fill(address, 0xee, 4096);
          heap.write(address + offset, new View(bytes.buffer));
          const back = new Uint8Array(length);
          heap.read(address + offset, new View(back.buffer));
          expect(Buffer.compare(back, bytes), `${View.name} at ${offset}`).toBe(0);
          expect(heap.u8[address + offset + length]).toBe(0xee);
        }
      }
    }
  });

  test('a view of the heap may overlap what it is copied to', () => {
    const heap = new Heap();
    const address = heap.allocate(8192);
    const bytes = Uint8Array.from({ length: 4096 }, (_, i) => i % 251);
    heap.write(address, bytes);
    const view = heap.u8.subarray(address, address + 4096);
    heap.allocate(200 * MB);
    heap.write(address + 3, view);
    expect(heap.u8.slice(address + 3, address + 4099)).toEqual(bytes);
  });

  test('a failed allocation changes nothing, and there is room to overrun the last block', () => {
    const heap = new Heap(16);
    expect(() => heap.allocate(MB)).toThrow(/no room for 1048576 bytes/);
    expect(heap.usedBytes).toBe(0);
    let last = 0;
    expect(() => {
      for (;;) last = heap.allocate(64);
    }).toThrow(OutOfMemory);
    expect(last + 128).toBeLessThanOrEqual(heap.u8.length);
  });
});

describe('blocks', () => {
  test('static data fits exactly, and streamed data of about one size gets the same block again', () => {
    const pool = new BlockPool(new Heap());
    expect(pool.take(100_000, false).capacity).toBe(100_032);
    const block = pool.take(100_000, true);
    block.release();
    expect(pool.take(101_000, true)).toBe(block);
  });

  test('spare blocks are given up before memory runs out', () => {
    const heap = new Heap(16);
    new BlockPool(heap).take(0.75 * MB, true).release();
    expect(heap.allocate(0.75 * MB)).toBeGreaterThan(0);
  });
});
