// Node's ways to turn text into bytes and back. Bytes cross the wall as text, one character for each.
import { host } from './wall.ts';

const PIECE = 8192;

function asCharacters(bytes: Uint8Array): string {
  let text = '';
  for (let at = 0; at < bytes.length; at += PIECE)
    text += String.fromCharCode(...bytes.subarray(at, at + PIECE));
  return text;
}

function bytesOf(text: string, encoding: string): Uint8Array {
  const characters = host.recode(text, encoding, 'latin1');
  const bytes = new Uint8Array(characters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = characters.charCodeAt(at);
  return bytes;
}

/** For a method of Node's that is left out, so that code which calls it does not seem to be at fault. */
export function withGaps<T extends object>(object: T, owner: string, isGap: RegExp): T {
  return new Proxy(object, {
    get: (target, name, receiver) =>
      typeof name === 'string' && !(name in target) && isGap.test(name)
        ? host.unsupported(`${owner}.${name}`)
        : Reflect.get(target, name, receiver),
  });
}

export class Bytes extends Uint8Array {
  override toString(encoding = 'utf8', start?: number, end?: number): string {
    return host.recode(asCharacters(this.subarray(start, end)), 'latin1', encoding);
  }

  override slice(start?: number, end?: number): Bytes {
    return this.subarray(start, end) as Bytes;
  }

  toJSON(): object {
    return { type: 'Buffer', data: [...this] };
  }

  equals(other: Uint8Array): boolean {
    return asCharacters(this) === asCharacters(other);
  }

  override indexOf(sought: number | string | Uint8Array, from?: number): number {
    return asCharacters(this).indexOf(
      asCharacters(bufferOf(typeof sought === 'number' ? [sought] : sought)),
      from,
    );
  }

  override includes(sought: number | string | Uint8Array, from?: number): boolean {
    return this.indexOf(sought, from) >= 0;
  }
}

Object.setPrototypeOf(
  Bytes.prototype,
  withGaps(Uint8Array.prototype, 'Buffer', /^(?:read|write|swap|copy$|compare$)/),
);

export function bufferOf(value: unknown, encoding = 'utf8'): Bytes {
  if (typeof value === 'string') return new Bytes(bytesOf(value, encoding));
  const { type, data, length } = Object(value) as Record<string, unknown>;
  if (type === 'Buffer' && Array.isArray(data)) return new Bytes(data);
  if (length !== undefined || value instanceof ArrayBuffer) return new Bytes(value as ArrayBuffer);
  throw new TypeError(
    'The first argument must be of type string or an instance of Buffer, ArrayBuffer, or Array',
  );
}

const BUFFER = Object.assign(
  function Buffer(value: unknown, encoding?: string) {
    return typeof value === 'number' ? new Bytes(value) : bufferOf(value, encoding);
  },
  {
    prototype: Bytes.prototype,
    from: bufferOf,
    alloc: (size: number, fill: unknown = 0) =>
      typeof fill === 'number' ? new Bytes(size).fill(fill) : host.unsupported('Buffer.alloc with text'),
    isBuffer: (value: unknown) => value instanceof Bytes,
    byteLength: (value: unknown, encoding?: string) => bufferOf(value, encoding).length,
    concat: (parts: Uint8Array[]) => bufferOf(parts.map(asCharacters).join(''), 'latin1'),
  },
);

export const BYTE_GLOBALS = {
  Buffer: withGaps(BUFFER, 'Buffer', /^(?:alloc|compare|copy|isEncoding)/),
  btoa(text: unknown): string {
    if (/[\u0100-\uffff]/.test(String(text))) throw new Error('Invalid character');
    return host.recode(String(text), 'latin1', 'base64');
  },
  atob(text: unknown): string {
    const letters = String(text).replace(/\s/g, '');
    if (!/^[A-Za-z\d+/]*={0,2}$/.test(letters) || letters.length % 4 === 1)
      throw new Error('Invalid character');
    return host.recode(letters, 'base64', 'latin1');
  },
  TextEncoder: class {
    encode = (text = ''): Uint8Array => bytesOf(text, 'utf8');
  },
  TextDecoder: class {
    constructor(encoding = 'utf-8') {
      if (!/^utf-?8$/i.test(encoding)) host.unsupported(`TextDecoder for ${encoding}`);
    }

    decode = (bytes: unknown = []): string =>
      bufferOf(bytes)
        .toString()
        .replace(/^\ufeff/, '');
  },
};
