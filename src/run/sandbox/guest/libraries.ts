import type { Library } from '../protocol.ts';
import { isDateTime, luxon } from './dates.ts';
import { ExpressionError, host, stringify } from './wall.ts';

const loaded = new Map<Library, unknown>();

/** All that any library takes from another module, whichever it asks for. */
const imports = (): object => ({
  ExpressionError,
  ExpressionExtensionError: ExpressionError,
  host,
  isDateTime,
  library,
  luxon,
  stringify,
});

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
