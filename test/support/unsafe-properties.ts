import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

/** The list in the n8n-workflow that `from` would load. It is not exported, so it is read from the source. */
export function unsafeProperties(from) {
  const utils = join(dirname(createRequire(from).resolve('n8n-workflow')), 'utils.js');
  const [, list] = /unsafeObjectProperties = new Set\(\[(.*?)\]\)/s.exec(readFileSync(utils, 'utf8'));
  return list.match(/\w+/g);
}
