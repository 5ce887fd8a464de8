/** `uscaled` and `sscaled` are integers that read as floats; `ufloat` has no sign bit; `fixed` is 16.16. */
export type ChannelKind =
  'unorm' | 'snorm' | 'uint' | 'sint' | 'uscaled' | 'sscaled' | 'fixed' | 'float' | 'ufloat' | 'shared-exponent';

/** A run of bits in a little-endian element. */
export interface Channel {
  readonly kind: ChannelKind;
  readonly offset: number;
  readonly bits: number;
}

/** The layout of one pixel or vertex attribute. Formats are interned: compare them by identity, key them by `id`. */
export interface Format {
  readonly id: number;
  readonly name: string;
  readonly bytes: number;
  /** Red, green, blue, alpha. An absent one reads as 0, or 1 for alpha. Luminance is one channel, listed thrice. */
  readonly colour: readonly (Channel | null)[];
  readonly depth: Channel | null;
  readonly stencil: Channel | null;
  readonly srgb: boolean;
  /** What a shader reads or writes. */
  readonly numberClass: 'float' | 'int' | 'uint';
}

/** How a texture or renderbuffer is stored. Its size is a power of two, so RGB formats are padded. */
export interface StorageFormat extends Format {
  readonly internalFormat: number;
  readonly baseFormat: number;
}

/** Pixels in client memory or a pixel buffer. */
export interface TransferFormat extends Format {
  readonly format: number;
  readonly type: number;
}

export interface VertexFormat extends Format {
  /** 1 to 4, or BGRA. */
  readonly size: number;
  readonly type: number;
  readonly normalized: boolean;
}
