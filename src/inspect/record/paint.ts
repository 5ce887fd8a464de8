import { numbersOf, type Pixels } from '../data/pixels';
import { type Encoding, FATES } from '../data/report';

/** What a draw did to the colours of the pixels that it painted. */
export interface Paint {
  readonly isBlack: boolean;
  readonly isUnchanged: boolean;
  /** It left an alpha of 0. */
  readonly isClear: boolean;
}

/** No channel of a colour that looks black is above this. Integers are no colours. */
const DARKEST: Partial<Record<Encoding, number>> = { bytes: 3, halves: 0, floats: 0 };
const KEPT = FATES.indexOf('kept');

/** A pixel at an edge is mixed with what lay there before. So most pixels must be black or clear, and none lighter. */
export function judgePaint(fates: Pixels, before: Pixels, after: Pixels): Paint {
  const [old, now] = [numbersOf(before), numbersOf(after)];
  const darkest = DARKEST[after.encoding] ?? -1;
  let [kept, black, clear] = [0, 0, 0];
  let [isLighter, isChanged] = [false, false];
  for (let first = 0; first < fates.bytes.length; first += 4) {
    if (fates.bytes[first] !== KEPT) continue;
    let brightest = 0;
    for (let at = first; at < first + 3; at++) {
      const value = Math.abs(now[at]) || 0;
      isChanged ||= !Object.is(old[at], now[at]);
      isLighter ||= value > darkest && value > Math.abs(old[at]);
      brightest = Math.max(brightest, value);
    }
    isChanged ||= !Object.is(old[first + 3], now[first + 3]);
    kept++;
    if (brightest <= darkest) black++;
    if (now[first + 3] === 0) clear++;
  }
  return { isBlack: !isLighter && 2 * black > kept, isUnchanged: !isChanged, isClear: clear > 0.9 * kept };
}
