// What Code and Function nodes have of Node. It is bundled apart, and compiled on first use.
import { bufferOf, BYTE_GLOBALS, withGaps, type Bytes } from './bytes.ts';
import { host } from './wall.ts';

const ANY_NAME = /^(?!then$|toJSON$)/;

function hasher(algorithm: string, key?: unknown): object {
  const secret = key === undefined ? undefined : bufferOf(key).toString('latin1');
  let data = '';
  const hash = {
    update(part: unknown, encoding?: string) {
      data += bufferOf(part, encoding).toString('latin1');
      return hash;
    },
    digest(encoding?: string) {
      const bytes = bufferOf(host.digest(algorithm, data, secret), 'hex');
      return encoding ? bytes.toString(encoding) : bytes;
    },
  };
  return hash;
}

const CRYPTO = withGaps(
  {
    createHash: (algorithm: string) => hasher(algorithm),
    createHmac: hasher,
    randomUUID: () => host.randomUuid(),
    randomBytes: (length: number) => bufferOf(Array.from({ length }, () => Math.floor(Math.random() * 256))),
    timingSafeEqual(a: Bytes, b: Bytes) {
      if (a.length !== b.length) throw new RangeError('Input buffers must have the same byte length');
      return a.equals(b);
    },
  },
  'crypto',
  ANY_NAME,
);

function requireModule(name: string): unknown {
  if (!host.allowsModule(name)) throw new Error(`Module '${name}' is disallowed`);
  return /^(?:node:)?crypto$/.test(name) ? CRYPTO : host.unsupported(`the module ${name}`);
}

const HELPERS = withGaps(
  {
    getBinaryDataBuffer(index: number, name: string) {
      const data = host.input(index)?.binary?.[name]?.data;
      return typeof data === 'string'
        ? Promise.resolve(bufferOf(data, 'base64'))
        : Promise.reject(new Error(`item ${index} has no binary field '${name}'`));
    },
  },
  'helpers',
  ANY_NAME,
);

export const NODE_GLOBALS = { ...BYTE_GLOBALS, require: requireModule, helpers: HELPERS };
