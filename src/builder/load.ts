import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import type { createJiti } from 'jiti';
import { decode } from '../workflow/export/read.ts';

const ownRequire = createRequire(import.meta.url);

/** Gives the default export of a template. */
export type Load = (path: string) => Promise<unknown>;

/**
 * Runs users' TypeScript. Its `flowlatch` is this very package, installed there or not. Its `zod` is the project's own
 * or else ours, as CommonJS, which loads sooner. Babel loads only for a file that is not in jiti's cache.
 */
export function loaderFor(api: object = ownRequire('flowlatch') as object): Load {
  const projectRequire = createRequire(resolve('package.json'));
  const virtualModules = {
    flowlatch: api,
    get zod(): unknown {
      const paths = [process.cwd(), ...(ownRequire.resolve.paths('zod') ?? [])];
      return projectRequire(projectRequire.resolve('zod', { paths }));
    },
  };
  const create = ownRequire('jiti') as typeof createJiti;
  const jiti = create(resolve('package.json'), { virtualModules, interopDefault: false });
  return async (path) => {
    const exports = await jiti.evalModule(decode(readFileSync(path)), {
      filename: resolve(path),
      async: true,
    });
    return (exports as { default?: unknown }).default;
  };
}
