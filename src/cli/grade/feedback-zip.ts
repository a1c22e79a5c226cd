import { Zip, ZipPassThrough } from 'fflate';

/** A zip that is written as it grows. Files are stored as they are, since fflate would keep a compressor for each. */
export class FeedbackZip {
  readonly #zip: Zip;
  readonly #chunks: Uint8Array[] = [];

  constructor() {
    this.#zip = new Zip((error, chunk) => {
      if (error) throw error;
      this.#chunks.push(chunk);
    });
  }

  /** Gives the bytes that follow those given so far. */
  add(name: string, text: string): Buffer {
    const file = new ZipPassThrough(name);
    this.#zip.add(file);
    file.push(Buffer.from(text), true);
    return Buffer.concat(this.#chunks.splice(0));
  }

  /** Gives the last bytes. */
  end(): Buffer {
    this.#zip.end();
    return Buffer.concat(this.#chunks.splice(0));
  }
}
