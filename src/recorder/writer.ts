import type { Size } from '../player/protocol';

/** Turns frames into a file as they come. */
export interface MovieWriter {
  /** RGBA bytes of the movie's size, top row first. They are not changed afterwards. */
  add(frame: Buffer): Promise<void>;
  /** Completes the file. There has been at least one frame. */
  end(): Promise<void>;
}

export type OpenWriter = (file: string, size: Size, fps: number) => MovieWriter;
