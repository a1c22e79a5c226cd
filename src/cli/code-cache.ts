import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Script } from 'node:vm';

/**
 * Starts the bundle's files from the bytecode that the build saved beside them, since compiling takes longer than
 * linting an export does. Node 20 has no such cache of its own. V8 ignores the bytecode of another version.
 * It gives the scripts that it has loaded, by the path of their bytecode.
 */
export function useCodeCache(): ReadonlyMap<string, Script> {
  const bundle = dirname(fileURLToPath(import.meta.url));
  const { extensions } = createRequire(import.meta.url);
  const scripts = new Map<string, Script>();

  extensions['.cjs'] = (module, filename) => {
    const source = dirname(filename) === bundle && readFileSync(filename, 'utf8');
    // A `Script` cannot import.
    if (!source || /\bimport\(["']/.test(source)) return extensions['.js'](module, filename) as unknown;
    const cache = `${filename}.v8`;
    const cachedData = existsSync(cache) ? readFileSync(cache) : undefined;
    const script = new Script(`(function (exports, require, module, __filename, __dirname) {${source}\n})`, {
      filename,
      cachedData,
    });
    scripts.set(cache, script);
    return script.runInThisContext()(
      module.exports,
      createRequire(filename),
      module,
      filename,
      bundle,
    ) as unknown;
  };
  return scripts;
}
