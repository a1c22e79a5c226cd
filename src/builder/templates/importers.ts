// jiti leaves JavaScript files to Node, where they would get no guards. So each module's imports come here first.
import { readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { fileURLToPath } from 'node:url';
import type { Jiti, ModuleCache } from 'jiti';
import { parse } from 'meriyah';
import { notePackage } from '../guard/packages.ts';

/** One run of a template. */
export interface Run {
  readonly modules: ModuleCache;
  readonly guardsPackages: boolean;
}

/** The id of the virtual module that is `importersFor`. */
export const IMPORTERS = 'flowlatch:importers';

/** A compiled module, whose `require` and `jitiImport` are those of `importersFor`. It adds no line before the code. */
export function withImporters(code: string, isAsync = false): string {
  const module = `${isAsync ? 'async ' : ''}function (require, jitiImport) {${code}\n}`;
  return `(${module}).call(exports, ...require('${IMPORTERS}')(require))`;
}

function isJavaScript(file: string): boolean {
  return /\.[cm]?js$/.test(file);
}

export function isInPackage(file: string): boolean {
  return /[\\/]node_modules[\\/]/.test(file);
}

/** `require` and `import` for the module that has this jiti. */
export function importersFor(jiti: Jiti, { modules, guardsPackages }: Run): unknown[] {
  /** Undefined for what jiti is to load in its own way. */
  function fileToGuard(id: string, locate: () => string): string | undefined {
    if (isBuiltin(id) || id.startsWith('data:') || id in jiti.options.virtualModules!) return undefined;
    const file = locate().replaceAll('\\', '/');
    if (!isJavaScript(file)) return undefined;
    if (guardsPackages || !isInPackage(file)) return file;
    notePackage();
    return undefined;
  }

  const exportsOf = (filename: string, async: boolean): unknown =>
    modules[filename]?.exports ??
    jiti.evalModule(readFileSync(filename, 'utf8'), { filename, async, forceTranspile: true });

  function require(id: string): unknown {
    const file = fileToGuard(id, () => jiti.resolve(id));
    return file ? exportsOf(file, false) : jiti(id);
  }

  async function importModule(id: string): Promise<unknown> {
    const file = fileToGuard(id, () => fileURLToPath(jiti.esmResolve(id)));
    return file ? namespaceOf(file, await exportsOf(file, true)) : jiti.import(id);
  }

  return [Object.assign(require, jiti), importModule];
}

/** To an `import`, all that CommonJS exports is its default export. */
export function namespaceOf(file: string, exports: unknown): { readonly default?: unknown } {
  const members = Object(exports) as object;
  if (!isCommonJs(file)) return members;
  return Object.defineProperties(
    {},
    { ...Object.getOwnPropertyDescriptors(members), default: { value: exports } },
  );
}

function isCommonJs(file: string): boolean {
  try {
    return (
      isJavaScript(file) &&
      Boolean(parse(readFileSync(file, 'utf8'), { sourceType: 'commonjs', webcompat: true }))
    );
  } catch {
    return false;
  }
}
