// All that the runner asks of Node about encodings and hashes.
import { createHash, createHmac } from 'node:crypto';
import type { Run } from './state.ts';

/** The same bytes in another of Node's encodings. */
export function recode(text: string, from: string, to: string): string {
  return Buffer.from(text, from as BufferEncoding).toString(to as BufferEncoding);
}

/** A hash in hex, or with a key an HMAC. Each character of the data and the key is one byte. */
export function digest(algorithm: string, data: string, key?: string): string {
  const hash = key === undefined ? createHash(algorithm) : createHmac(algorithm, Buffer.from(key, 'latin1'));
  return hash.update(data, 'latin1').digest('hex');
}

/** 64 hex digits, the next of a series that is the same in each run. */
export function nextSeed(run: Run): string {
  return digest('sha256', `${run.seeds++}`);
}

export function randomUuid(run: Run): string {
  return nextSeed(run).replace(/^(.{8})(.{4})(.{3})(.{3})(.{12}).*/, '$1-$2-4$3-a$4-$5');
}
