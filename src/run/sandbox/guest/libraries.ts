import type { Library } from '../protocol.ts';
import { ExpressionError, host } from './wall.ts';

const loaded = new Map<Library, unknown>();

/** All that the parts in use take from other modules. */
const imports = (): object => ({ ExpressionExtensionError: ExpressionError });

/** A CommonJS module, compiled on first use. */
export function library<T>(name: Library): T {
  if (!loaded.has(name)) {
    const exports = {};
    // oxlint-disable-next-line typescript/no-implied-eval -- this runs inside QuickJS
    new Function('module', 'exports', 'require', host.library(name))({ exports }, exports, imports);
    loaded.set(name, exports);
  }
  return loaded.get(name) as T;
}

export function jmespath(data: unknown, query: unknown): unknown {
  if (typeof data !== 'object' || typeof query !== 'string')
    throw new ExpressionError('expected two arguments (Object, string) for this function');
  if (query.includes('\\')) throw new ExpressionError('n8n allows no backslash in a JMESPath query');
  const { search } = library<{ search: (data: unknown, query: string) => unknown }>('jmespath');
  return search(Array.isArray(data) ? data : { ...data }, query);
}
