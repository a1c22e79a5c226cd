import type { Plugin } from 'rolldown';

interface Patch {
  readonly file: RegExp;
  readonly from: string;
  readonly to: string;
}

const MERIYAH = /meriyah[\\/]dist[\\/]meriyah\.mjs$/;

/** None changes a result: the tests of the source run on the libraries as they are. */
const PATCHES: readonly Patch[] = [
  // Commander loads `child_process` for subcommands that are programs of their own, and flowlatch has none.
  { file: /commander[\\/]lib[\\/]command\.js$/, from: "require('node:child_process')", to: 'undefined' },
  // V8 gives each fresh copy of the options a new hidden class, which throws away what it has learnt of the parser.
  {
    file: MERIYAH,
    from: 'this.options = normalizeOptions(rawOptions)',
    to: 'this.options = rawOptions.normalized ??= normalizeOptions(rawOptions)',
  },
  // It copies the flat node of a name, for each `{ name }`.
  { file: MERIYAH, from: 'structuredClone(original)', to: '({ ...original })' },
];

/** Takes slow spots out of the bundled libraries. The build fails when a patch no longer fits. */
export const patches: Plugin = {
  name: 'patches',
  transform: {
    filter: { id: PATCHES.map(({ file }) => file) },
    handler: (code, id) => PATCHES.filter(({ file }) => file.test(id)).reduce(applied, code),
  },
};

function applied(code: string, { file, from, to }: Patch): string {
  if (!code.includes(from)) throw new Error(`${file.source} no longer has ${from}`);
  return code.replaceAll(from, to);
}
