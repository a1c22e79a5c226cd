import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Script } from 'node:vm';

/**
 * Starts the bundle's files from the bytecode that the build saved beside them, since compiling takes longer than
 * linting an export does. Node 20 has no such cache of its own. V8 ignores the bytecode of another version.
 * It gives a function that saves the bytecode of all that has been loaded.
 */
export function useCodeCache(): () => void {
  const bundle = dirname(fileURLToPath(import.meta.url));
  const { extensions } = createRequire(import.meta.url);
  const loaded: { cache: string; bytes: Buffer; script: Script }[] = [];

  extensions['.cjs'] = (module, filename) => {
    const bytes = dirname(filename) === bundle && readFileSync(filename);
    const source = bytes ? bytes.toString() : '';
    // A `Script` cannot import.
    if (!bytes || /\bimport\(["']/.test(source)) return extensions['.js'](module, filename) as unknown;
    const cache = `${filename}.v8`;
    const script = new Script(`(function (exports, require, module, __filename, __dirname) {${source}\n})`, {
      filename,
      cachedData: bytecodeFor(bytes, cache),
    });
    loaded.push({ cache, bytes, script });
    return script.runInThisContext()(
      module.exports,
      createRequire(filename),
      module,
      filename,
      bundle,
    ) as unknown;
  };
  return () => {
    for (const { cache, bytes, script } of loaded)
      writeFileSync(cache, Buffer.concat([bytes, script.createCachedData()]));
  };
}

/**
 * V8 checks only the length of the source, so a saved file starts with a copy of the source that it was made from.
 * Comparing the two is quicker than loading a hash function.
 */
function bytecodeFor(source: Buffer, cache: string): Buffer | undefined {
  const saved = existsSync(cache) ? readFileSync(cache) : undefined;
  return saved?.subarray(0, source.length).equals(source) ? saved.subarray(source.length) : undefined;
}
