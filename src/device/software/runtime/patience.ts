/** How long a kernel runs as WebAssembly before it is worth making machine code of it. All times are in microseconds. */

/** Wide code saves about half of the time, so a program that goes on for as long again has made good the cost. */
const TIMES_THE_COST = 2;
/** Loading koffi and the encoder. */
const OPENING_COST = 30_000;
const LEAST_COST = 500;

/** What has been promoted, by the size of its WebAssembly. It starts with what an encoder costs before V8 has optimised it. */
const promoted = { bytes: 20_000, time: 70_000 };

export function patienceFor(bytes: number, isOpen: boolean): number {
  const cost = (isOpen ? LEAST_COST : OPENING_COST) + (bytes * promoted.time) / promoted.bytes;
  return Math.min(TIMES_THE_COST * cost, 2 ** 30);
}

export function notePromotion(bytes: number, time: number): void {
  promoted.bytes += bytes;
  promoted.time += time;
}
