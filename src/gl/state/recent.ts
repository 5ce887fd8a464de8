const KEPT = 8;

/**
 * The last few values of an immutable piece of state. Devices know pieces by identity, so a program that switches back
 * and forth should hand them the same ones.
 */
export class Recent<Piece> {
  private readonly pieces: Piece[] = [];

  constructor(private readonly same: (a: Piece, b: Piece) => boolean) {}

  /** One that is like `wanted`: a recent one, or else what `keep` makes of `wanted`. */
  find(wanted: Piece, keep?: (wanted: Piece) => Piece): Piece {
    for (const piece of this.pieces) if (this.same(piece, wanted)) return piece;
    const piece = keep?.(wanted) ?? wanted;
    if (this.pieces.unshift(piece) > KEPT) this.pieces.pop();
    return piece;
  }
}

export function sameFields<Piece extends object>(a: Piece, b: Piece): boolean {
  for (const key in a) if (a[key] !== b[key]) return false;
  return true;
}
