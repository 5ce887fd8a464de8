import * as GL from '../constants.generated';
import type { Vector4 } from './state';

export const IDENTITY_SWIZZLE: Vector4 = [GL.RED, GL.GREEN, GL.BLUE, GL.ALPHA];
