/** How BPTC divides a block's texels among one, two or three pairs of colours, and where their indices are. */
import type { Bits } from './block';

// A letter for each texel names its subset. A capital marks the subset's anchor, whose index has one bit less.
const WHOLE = 'Aaaaaaaaaaaaaaaa';
const HALVES = `
  AabbaabbaabbaabB AaabaaabaaabaaaB AbbbabbbabbbabbB AaabaabbaabbabbB AaaaaaabaaabaabB AabbabbbabbbbbbB
  AaabaabbabbbbbbB AaaaaaabaabbabbB AaaaaaaaaaabaabB AabbabbbbbbbbbbB AaaaaaababbbbbbB AaaaaaaaaaababbB
  AaababbbbbbbbbbB AaaaaaaabbbbbbbB AaaabbbbbbbbbbbB AaaaaaaaaaaabbbB AaaabaaabbbabbbB AbBbaaabaaaaaaaa
  AaaaaaaaBaaabbba AbBbaabbaaabaaaa AaBbaaabaaaaaaaa AaaabaaaBbaabbba AaaaaaaaBaaabbaa AbbbaabbaabbaaaB
  AaBbaaabaaabaaaa AaaabaaaBaaabbaa AbBaabbaabbaabba AaBbabbaabbabbaa AaababbbBbbabaaa AaaabbbbBbbbaaaa
  AbBbaaabbaaabbba AaBbbaabbaabbbaa AbababababababaB AaaabbbbaaaabbbB AbabbaBaababbaba AabbaabbBbaabbaa
  AaBbbbaaaabbbbaa AbabababBabababa AbbabaababbabaaB AbabbabababaabaB AbBbaabbbbaabbba AaabaabbBbaabaaa
  AaBbaabaabaabbaa AaBbbabbbbabbbaa AbBabaabbaababba AabbbbaabbaaaabB AbbaabbabaabbaaB AaaaabBaabbaaaaa
  AbaabbBaabaaaaaa AaBaabbbaabaaaaa AaaaaaBaabbbaaba AaaaabaaBbbaabaa AbbabbaabaabaabB AabbabbabbaabaaB
  AbBaaabbbaabbbaa AaBbbaabbbaaabba AbbabbaabbaabaaB AbbaaabbaabbbaaB AbbbbbbabaaaaaaB AaabbaaabbbaabbB
  AaaabbbbaabbaabB AaBbaabbbbbbaaaa AaBaaababbbabbba AbaaabaaabbbabbB`;
const THIRDS = `
  AabBaabbaccbcccC AaaBaabbCcbbcccb AaaacaabCcbbccbB AccCaaccaabbabbB AaaaaaaaBbccbbcC AabBaabbaaccaacC
  AacCaaccbbbbbbbB AabbaabbCcbbccbB AaaaaaaaBbbbcccC AaaabbbbBbbbcccC AaaabbBbcccccccC AabcaaBcaabcaabC
  AbbcabBcabbcabbC AbccaBccabccabcC AabBabbcbbccbccC AabBcaabCcaaccca AaaBaabbabbcbbcC AbbBaabbCaabccaa
  AaaabbccBbccbbcC AacCaaccaaccbbbB AbbBabbbacccaccC AaaBaaabCccbcccb AaaaaaBbabccabcC AaaabbaaCcBaccba
  AbcCaBccaabbaaaa AabcaabcBbcccccC AbbabcCbBccbabba AaaaabBabcCbbccb AaccbbacBbacaacC AbbaaBbacaaccccC
  AabbabccabCcaabB AaaacaaaCcbbcccB AaaaaaacBbccbccC AccCaaccaabcaabB AabBaabcaaccaccC AbcaaBcaabCaabca
  AaaabbBbccCcaaaa AbcabcabCaBcabca AbcacabcBCababca AabbccaabbCcaabB AabbbbCcccaaaabB AbaBababcccccccC
  AaaaaaaaCbcbcbcB AaccbBccaaccbbcC AacCaabbaaccaabB AccabcCbaccabccB AbabccCcccccabaB AaaacbcbCbcbcbcB
  AbaBababababcccC AccCabbbacccabbB AaacbBbcaaacbbbC AaaacBbccbbccbbC AcccaBbbabbbaccC AaacbbbcBbbcaaaC
  AbbaaBbaabbacccC AaaaaaaacbBccbbC AbbaaBbacccccccC AaccaabbaaBbaacC AaccbbccBbccaacC AaaaaaaaaaaacBbC
  AaaCaaabaaacaaaB AcccbcccacccBccC AbaBcccccccccccC AbbBcabbCcabccca`;

/** By the number of subsets less one, and then 16 entries for each pattern: twice the subset, plus 1 for an anchor. */
export const PARTITIONS = [WHOLE, HALVES, THIRDS].map((patterns) =>
  Uint8Array.from(patterns.replace(/\s/g, ''), (letter) => 'aAbBcC'.indexOf(letter)),
);

/** By the bits of an index: the 64ths of the way between two colours that each index stands for. */
const WEIGHTS = [0, 1, 2, 3, 4].map((bits) =>
  Uint8Array.from({ length: 2 ** bits }, (_, index) => Math.round((64 * index) / (2 ** bits - 1))),
);

/** Reads the 16 indices of a pattern that starts at `start` in `partitions`. */
export function readWeights(bits: Bits, count: number, partitions: Uint8Array, start: number, into: Uint8Array): void {
  const weights = WEIGHTS[count];
  for (let texel = 0; texel < 16; texel++) into[texel] = weights[bits.take(count - (partitions[start + texel] & 1))];
}
