/** The colour spaces that AVIF and PNG name by the numbers of ITU-T H.273, as Chromium reads them. */
import type { ColourSpace, Primaries, Transfer } from './format';

const D65 = [0.3127, 0.329];
const ILLUMINANT_C = [0.31, 0.316];
const P3 = [0.68, 0.32, 0.265, 0.69, 0.15, 0.06];
const SMPTE_170 = [0.63, 0.34, 0.31, 0.595, 0.155, 0.07, ...D65];

export const SRGB_PRIMARIES: Primaries = [0.64, 0.33, 0.3, 0.6, 0.15, 0.06, ...D65];

/** Table 2. */
const PRIMARIES: Record<number, Primaries | undefined> = {
  1: SRGB_PRIMARIES,
  4: [0.67, 0.33, 0.21, 0.71, 0.14, 0.08, ...ILLUMINANT_C],
  5: [0.64, 0.33, 0.29, 0.6, 0.15, 0.06, ...D65],
  6: SMPTE_170,
  7: SMPTE_170,
  8: [0.681, 0.319, 0.243, 0.692, 0.145, 0.049, ...ILLUMINANT_C],
  9: [0.708, 0.292, 0.17, 0.797, 0.131, 0.046, ...D65],
  10: [1, 0, 0, 1, 0, 0, 1 / 3, 1 / 3],
  11: [...P3, 0.314, 0.351],
  12: [...P3, ...D65],
  22: [0.63, 0.34, 0.295, 0.605, 0.155, 0.077, ...D65],
};

const power =
  (exponent: number): Transfer =>
  (value) =>
    value ** exponent;

export const srgbTransfer: Transfer = (value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);

/** In candelas a square metre: what stands for white in a picture of high dynamic range (ITU-R BT.2408). */
const REFERENCE_WHITE = 203;

function perceptualQuantiser(value: number): number {
  const root = value ** (1 / 78.84375);
  return (10000 / REFERENCE_WHITE) * (Math.max(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)) ** (16384 / 2610);
}

/** For a display of 1,000 candelas a square metre. */
const HLG_SYSTEM_GAMMA = 1.2;

function hybridLogGamma(value: number): number {
  const scene = value <= 0.5 ? value ** 2 / 3 : (Math.exp((value - 0.55991073) / 0.17883277) + 0.28466892) / 12;
  return (1000 / REFERENCE_WHITE) ** (1 / HLG_SYSTEM_GAMMA) * scene;
}

/** Television's curves, which a display shows with a gamma of 2.4 (ITU-R BT.1886). */
const TELEVISION = [1, 6, 11, 14, 15];
const [UNSPECIFIED, SRGB_TRANSFER] = [2, 13];

/** Table 3. */
const TRANSFERS: Record<number, Transfer | undefined> = {
  ...Object.fromEntries(TELEVISION.map((code) => [code, power(2.4)])),
  4: power(2.2),
  5: power(2.8),
  7: (value) => (value < 0.0912 ? value / 4 : ((value + 0.1115) / 1.1115) ** (1 / 0.45)),
  8: power(1),
  [SRGB_TRANSFER]: srgbTransfer,
  16: perceptualQuantiser,
  17: (value) => (52.37 / 48) * value ** 2.6,
  18: hybridLogGamma,
};

/** Null is sRGB, and undefined a space that browsers do not know. */
export function colourSpaceOfCodes(primariesCode: number, transferCode: number): ColourSpace | null | undefined {
  const [primaries, transfer] = [PRIMARIES[primariesCode], TRANSFERS[transferCode]];
  if (primaries === SRGB_PRIMARIES && transfer === srgbTransfer) return null;
  const systemGamma = transfer === hybridLogGamma ? HLG_SYSTEM_GAMMA : undefined;
  return primaries && transfer && { primaries, transfer, systemGamma };
}

/** For AVIF, Chromium follows its rules for video: what is not specified is sRGB's, and so are television's curves. */
export function videoColourSpace(primariesCode: number, transferCode: number): ColourSpace | null {
  const likeSRGB = transferCode === UNSPECIFIED || TELEVISION.includes(transferCode);
  const primaries = primariesCode === UNSPECIFIED ? 1 : primariesCode;
  return colourSpaceOfCodes(primaries, likeSRGB ? SRGB_TRANSFER : transferCode) ?? null;
}
