// Makes QuickJS answer as V8 does where a workflow can tell the difference.
import { ExpressionError, globals, host, parse } from './wall.ts';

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

const plain = (value: unknown): unknown => (value instanceof Date ? value.getTime() : value);

function formatter(format: string): unknown {
  return function (locale: unknown, options: unknown) {
    const method =
      (name: string) =>
      (...values: unknown[]) =>
        host.intl(format, name, locale, options, values.map(plain));
    return Object.fromEntries(
      ['format', 'formatToParts', 'resolvedOptions', 'compare'].map((name) => [name, method(name)]),
    );
  };
}

function notModelled(format: string): unknown {
  return function () {
    host.unsupported(`Intl.${format}`);
  };
}

globals.Intl = Object.fromEntries([
  ...['DateTimeFormat', 'NumberFormat', 'Collator'].map((name) => [name, formatter(name)]),
  ...['DisplayNames', 'ListFormat', 'PluralRules', 'Segmenter'].map((name) => [name, notModelled(name)]),
]);

for (const method of ['toLocaleString', 'toLocaleDateString', 'toLocaleTimeString'] as const) {
  Date.prototype[method] = function (this: Date, locale?: unknown, options?: unknown) {
    return host.intl('Date', method, locale, options, [this.getTime()]) as string;
  };
}

Number.prototype.toLocaleString = function (this: number, locale?: unknown, options?: unknown) {
  return host.intl('NumberFormat', 'format', locale, options, [this]) as string;
};

String.prototype.localeCompare = function (this: string, other: string, locale?: unknown, options?: unknown) {
  return host.intl('Collator', 'compare', locale, options, [String(this), String(other)]) as number;
};
