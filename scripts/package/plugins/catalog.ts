import { readFileSync } from 'node:fs';
import type { Plugin } from 'rolldown';

/**
 * Keeps the catalog out of the JavaScript. Node would scan all 3 MB of it on every start, and a run needs a few
 * types. The module keeps its shape, with a getter for each type that reads that type's bytes.
 */
export const catalogBeside: Plugin = {
  name: 'catalog-beside',
  load: {
    filter: { id: /catalog[\\/]nodes\.json$/ },
    handler(id) {
      const types = Object.entries(JSON.parse(readFileSync(id, 'utf8')) as Record<string, string>);
      this.emitFile({
        type: 'asset',
        fileName: 'catalog.jsonl',
        source: types.map(([, json]) => `${json}\n`).join(''),
      });
      const sizes = types.map(([type, json]) => [type, Buffer.byteLength(json) + 1]);
      const code = `
        import { openSync, readSync } from 'node:fs';
        const catalog = {};
        let file, offset = 0;
        for (const [type, size] of JSON.parse(${JSON.stringify(JSON.stringify(sizes))})) {
          const start = offset;
          offset += size;
          const get = () => {
            const bytes = Buffer.allocUnsafe(size);
            readSync((file ??= openSync(__dirname + '/catalog.jsonl')), bytes, 0, size, start);
            return bytes.toString();
          };
          Object.defineProperty(catalog, type, { enumerable: true, get });
        }
        export default catalog;`;
      return { code, moduleType: 'js' };
    },
  },
};
