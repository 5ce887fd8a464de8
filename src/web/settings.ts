/** What a program can set about the page that its libraries see. */

export interface PageOptions {
  /** Folders or files that a page may read, beside the working directory and `node_modules` folders. */
  roots?: readonly (string | URL)[];
  /** False refuses every `http:` and `https:` load, the program's own `fetch` included. */
  network?: boolean;
  /** In CSS pixels. At first it is 1024×768. */
  viewport?: { width: number; height: number };
  devicePixelRatio?: number;
  /** The page's address, against which relative URLs are resolved. At first it is the working directory. */
  url?: string | URL;
  /** The most animation frames in a second. At first it is 60. */
  frameRate?: number;
}

interface Settings extends PageOptions {
  roots: readonly string[];
  network: boolean;
  url?: string;
  frameRate: number;
}

export const settings: Settings = { roots: [], network: true, frameRate: 60 };
