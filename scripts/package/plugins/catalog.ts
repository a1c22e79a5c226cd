import { readFileSync } from 'node:fs';
import type { Plugin } from 'rolldown';

/**
 * Keeps the catalog out of the JavaScript. Node would scan all 3 MB of it on every start, and a run needs a few
 * types. The module keeps its shape, and reads a type's bytes when that type is asked for.
 */
export const catalogBeside: Plugin = {
  name: 'catalog-beside',
  load: {
    filter: { id: /catalog[\\/]nodes\.json$/ },
    handler(id) {
      const types = Object.entries(JSON.parse(readFileSync(id, 'utf8')) as Record<string, string>);
      const lines = types.map(([, json]) => `${json}\n`);
      this.emitFile({ type: 'asset', fileName: 'catalog.jsonl', source: lines.join('') });

      const starts = [0];
      for (const line of lines) starts.push(starts.at(-1)! + Buffer.byteLength(line));
      const numbers = Object.fromEntries(types.map(([type], at) => [type, at]));
      const code = `
        import { openSync, readSync } from 'node:fs';
        const starts = ${JSON.stringify(starts)};
        let file;
        export default new Proxy(JSON.parse(${JSON.stringify(JSON.stringify(numbers))}), {
          get(numbers, type) {
            const at = numbers[type];
            if (typeof at !== 'number') return at;
            const bytes = Buffer.allocUnsafe(starts[at + 1] - starts[at]);
            readSync((file ??= openSync(__dirname + '/catalog.jsonl')), bytes, 0, bytes.length, starts[at]);
            return bytes.toString();
          },
        });`;
      return { code, moduleType: 'js' };
    },
  },
};
