/** The decoder of each compressed format, and its encoder if it has one. This is loaded on first use. */
import * as GL from '../../constants.generated';
import type { CompressedFormat } from '../compressed';
import { astc } from './astc';
import type { Decoder, Encoder } from './block';
import { bptc } from './bptc';
import { bptcFloat } from './bptc-float';
import * as encoders from './encoders';
import { eac, etc2, etc2WithAlpha } from './etc2';
import { dxt1, dxt3, dxt5, rgtc1, rgtc2 } from './s3tc';

export interface Codec {
  /** The pixel format and type of the texels that both work on, which fill whole words. */
  readonly format: number;
  readonly type: number;
  readonly decode: Decoder;
  readonly encode: Encoder | null;
}

function build({ coding, internalFormat, decoded, width, height }: CompressedFormat): Codec {
  const signed = [GL.R8_SNORM, GL.RG8_SNORM, GL.R16_SNORM, GL.RG16_SNORM].includes(decoded);
  const ofBytes = (decode: Decoder, encode: Encoder | null = null): Codec => ({
    format: GL.RGBA,
    type: signed ? GL.BYTE : GL.UNSIGNED_BYTE,
    decode,
    encode,
  });
  switch (coding) {
    case 'dxt1':
    case 'dxt1-alpha':
      return ofBytes(dxt1(coding !== 'dxt1'), encoders.dxt1(coding !== 'dxt1'));
    case 'dxt3':
      return ofBytes(dxt3, encoders.dxt3);
    case 'dxt5':
      return ofBytes(dxt5, encoders.dxt5);
    case 'rgtc1':
      return ofBytes(rgtc1(signed), encoders.rgtc(1, signed));
    case 'rgtc2':
      return ofBytes(rgtc2(signed), encoders.rgtc(2, signed));
    case 'bptc':
      return ofBytes(bptc, encoders.bptc);
    case 'bptc-float': {
      const hasSign = internalFormat === GL.COMPRESSED_RGB_BPTC_SIGNED_FLOAT;
      return { format: GL.RGBA, type: GL.HALF_FLOAT, decode: bptcFloat(hasSign), encode: encoders.bptcFloat(hasSign) };
    }
    case 'etc2':
    case 'etc2-punchthrough':
      return ofBytes(etc2(coding !== 'etc2'));
    case 'etc2-eac':
      return ofBytes(etc2WithAlpha);
    case 'eac1':
    case 'eac2':
      return {
        format: GL.RG,
        type: signed ? GL.SHORT : GL.UNSIGNED_SHORT,
        decode: eac(coding === 'eac1' ? 1 : 2, signed),
        encode: null,
      };
    case 'astc':
      return ofBytes(astc(width, height, decoded === GL.SRGB8_ALPHA8));
  }
}

const codecs = new Map<CompressedFormat, Codec>();

export function codecOf(format: CompressedFormat): Codec {
  if (!codecs.has(format)) codecs.set(format, build(format));
  return codecs.get(format)!;
}
