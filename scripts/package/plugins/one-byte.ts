import type { Plugin } from 'rolldown';
import { unicodeEscape } from '../../../src/common/json.ts';

/** One character beyond ASCII makes V8 hold a whole file at two bytes a character, which slows every start. */
export const oneByte: Plugin = {
  name: 'one-byte',
  generateBundle(_, files) {
    for (const file of Object.values(files)) {
      if (file.type === 'chunk' && file.name === 'core')
        file.code = file.code.replace(/[\u0080-\uffff]/g, unicodeEscape);
    }
  },
};
