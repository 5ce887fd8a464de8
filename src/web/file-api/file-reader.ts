/** File API, 6.2. */
import { encodeBytes } from '../../platform/node-values';
import { nextTurn } from '../../platform/waiting';
import { defineHandlers, fireProgress } from '../dom/events';
import { decode } from '../encoding/decode';
import { inThisRealm, wholeBuffer } from '../webidl/graphs';
import { type Global, tagged } from '../webidl/members';
import { isBlob, readBlob } from './blobs';

const STATES = { EMPTY: 0, LOADING: 1, DONE: 2 };

export function fileReaderClass(window: Global): Function {
  class FileReader extends window.EventTarget {
    readyState = STATES.EMPTY;
    result: string | ArrayBuffer | null = null;
    error: unknown = null;
    /** Stands for the read in progress, which another may replace. */
    #reading: object | null = null;

    readAsArrayBuffer(blob: Blob): void {
      this.#start(blob, (bytes) => inThisRealm(wholeBuffer(bytes)));
    }

    readAsBinaryString(blob: Blob): void {
      this.#start(blob, (bytes) => encodeBytes(bytes, 'latin1'));
    }

    readAsText(blob: Blob, encoding?: string): void {
      this.#start(blob, (bytes) => decode(bytes, encoding));
    }

    readAsDataURL(blob: Blob): void {
      this.#start(
        blob,
        (bytes) => `data:${blob.type || 'application/octet-stream'};base64,${encodeBytes(bytes, 'base64')}`,
      );
    }

    abort(): void {
      this.result = null;
      if (this.#reading) this.#end('abort');
    }

    #start(blob: Blob, convert: (bytes: Uint8Array) => string | ArrayBuffer): void {
      if (!isBlob(blob)) throw new TypeError('A FileReader reads a Blob.');
      if (this.#reading) throw new window.DOMException('The FileReader is already reading.', 'InvalidStateError');
      const reading = (this.#reading = {});
      Object.assign(this, { readyState: STATES.LOADING, result: null, error: null });
      const outcome = readBlob(blob)
        .then(convert)
        .then(
          (result) => ({ result }),
          (error: unknown) => ({ error }),
        );
      void Promise.all([outcome, nextTurn()]).then(([members]) => {
        if (this.#reading === reading) fireProgress(window, this, 'loadstart');
        if (this.#reading === reading) fireProgress(window, this, 'progress', blob.size);
        if (this.#reading !== reading) return;
        Object.assign(this, members);
        this.#end('error' in members ? 'error' : 'load', blob.size);
      });
    }

    #end(type: string, size?: number): void {
      this.#reading = null;
      this.readyState = STATES.DONE;
      fireProgress(window, this, type, size);
      if (!this.#reading) fireProgress(window, this, 'loadend', size);
    }
  }
  defineHandlers(FileReader.prototype, ['loadstart', 'progress', 'load', 'abort', 'error', 'loadend']);
  Object.assign(FileReader.prototype, STATES);
  return Object.assign(tagged('FileReader', FileReader), STATES);
}
