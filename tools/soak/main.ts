// Serves many requests of mixed kinds and sizes, half of them freed and half dropped, and checks every picture.
// It fails if one is wrong, or if resident memory is still growing at the end: node --import tsx tools/soak/main.ts [requests]
import { PNG } from 'pngjs';
import { isRight, KINDS, type Request } from './requests';

const requests = Number(process.argv[2] ?? 2000);
const AT_ONCE = 4;
const PARTS = 10;
/** The last two parts may peak this much above the first half. */
const MOST_GROWTH = 1.15;

/** Counts of kinds, sizes and endings that share no factor meet in every combination. */
const SIZES = [
  [64, 64],
  [480, 300],
  [256, 256],
  [1200, 630],
  [2, 1],
  [800, 600],
  [128, 1000],
  [2048, 2048],
  [300, 150],
  [512, 512],
  [1920, 1080],
  [32, 32],
  [640, 480],
];

let next = 0;
let wrong = 0;
const peaks: number[] = Array(PARTS).fill(0);

async function serveRequests(): Promise<void> {
  for (let number = next++; number < requests; number = next++) {
    const [width, height] = SIZES[number % SIZES.length];
    const request: Request = {
      width,
      height,
      colour: [number & 255, (number >> 8) & 255, 99],
      frees: number % 2 === 0,
    };
    const kind = KINDS[number % KINDS.length];
    const file = await kind(request);
    if (!isRight(request, PNG.sync.read(Buffer.from(file)))) {
      console.error(`request ${number}, ${kind.name} at ${width}×${height}, gave a wrong picture`);
      wrong++;
    }
    const part = Math.floor((PARTS * number) / requests);
    peaks[part] = Math.max(peaks[part], Math.round(process.memoryUsage.rss() / 2 ** 20));
  }
}

await Promise.all(Array.from({ length: AT_ONCE }, serveRequests));
const levelsOff = Math.max(...peaks.slice(-2)) <= MOST_GROWTH * Math.max(...peaks.slice(0, PARTS / 2));
console.log(`Node ${process.version}: ${requests} requests, ${wrong} wrong pictures`);
console.log(`Peak resident MB in each tenth: ${peaks.join(' ')}${levelsOff ? '' : ', which is still growing'}`);
process.exitCode = wrong === 0 && levelsOff ? 0 : 1;
