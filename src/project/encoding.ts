import { isUtf8 } from 'node:buffer';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { UserError } from '../common/user-error.ts';

export const MISREAD = 'its letters would be misread: save it as UTF-8';

/** For a command that carries a file's text on, where a letter in another encoding would reach n8n as U+FFFD. */
export function checkEncoding(path: string, bytes: Uint8Array): void {
  if (!isUtf8(bytes) && !getBOMEncoding(bytes)?.startsWith('utf-16'))
    throw new UserError(`cannot use ${path}: ${MISREAD}`);
}
