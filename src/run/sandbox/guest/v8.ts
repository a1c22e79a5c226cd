// Makes QuickJS answer as V8 does where a workflow can tell the difference.
import { ExpressionError, host, parse } from './wall.ts';

JSON.parse = (text: unknown, reviver) => {
  const source = String(text);
  try {
    return parse(source, reviver) as unknown;
  } catch (error) {
    const message = host.jsonError(source);
    throw message ? new SyntaxError(message) : error;
  }
};

const ENGINE_ERRORS = /^(?:Type|Reference|Range|Internal)Error$/;

export function reword(error: unknown): void {
  if (error instanceof Error && !(error instanceof ExpressionError) && ENGINE_ERRORS.test(error.name))
    error.message = host.reword(error.name, String(error.message), String(error.stack));
}

/** What compiled Code calls where V8's message would quote the source. */
export const CHECKS = {
  caught: reword,
  iterated(source: string, value: unknown): unknown {
    if (!(Symbol.iterator in Object(value))) throw new TypeError(`${source} is not iterable`);
    return value;
  },
  searched(key: unknown, value: unknown): unknown {
    if (value === Object(value)) return value;
    throw new TypeError(`Cannot use 'in' operator to search for '${String(key)}' in ${String(value)}`);
  },
  destructured(key: string, source: string, value: unknown): unknown {
    if (value != null) return value;
    throw new TypeError(`Cannot destructure property '${key}' of '${source}' as it is ${String(value)}.`);
  },
};

/** What V8 has and QuickJS lacks. */
const refuse = (owner: object, label: string, name: string): unknown =>
  Object.defineProperty(owner, name, { get: () => host.unsupported(`${label}.${name}`) });

refuse(Array, 'Array', 'fromAsync');
for (const group of '123456789') refuse(RegExp, 'RegExp', `$${group}`);
