import type { Plugin } from 'rolldown';

/** Two changes that each take a few milliseconds off every start. */
export const quickStart: Plugin = {
  name: 'quick-start',
  // Commander loads `child_process` for subcommands that are programs of their own, and flowlatch has none.
  transform: {
    filter: { id: /commander[\\/]lib[\\/]command\.js$/ },
    handler: (code) => code.replace("require('node:child_process')", 'undefined'),
  },
  // One character beyond ASCII makes V8 hold a whole file at two bytes a character.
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
