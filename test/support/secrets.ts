import { createHash } from 'node:crypto';

/** Random-looking letters and digits, made at run time so that the repository holds no key-shaped string. */
export function opaque(length: number, seed = '', encoding: 'base64' | 'hex' = 'base64') {
  const noise = createHash('shake256', { outputLength: length * 2 })
    .update(seed)
    .digest(encoding);
  return noise.replace(/\W/g, '').slice(0, length);
}

export const openAiKey = (seed = '') => ['sk', 'proj', opaque(48, seed)].join('-');
