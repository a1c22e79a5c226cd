import type { Plugin } from 'rolldown';

/** One character beyond ASCII makes V8 hold a whole file at two bytes a character, which slows every start. */
export const oneByte: Plugin = {
  name: 'one-byte',
  generateBundle(_, files) {
    for (const file of Object.values(files)) {
      if (file.type === 'chunk' && file.name === 'core')
        file.code = file.code.replace(/[\u0080-\uffff]/g, escape);
    }
  },
};

function escape(char: string): string {
  return `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;
}
