import { unicodeEscape } from '../../common/json.ts';
import { propertyKey } from '../javascript.ts';

/** A piece of TypeScript, with the names that it needs: the DSL's, and `item` and `$`. */
export class Source {
  readonly text: string;
  readonly uses: ReadonlySet<string>;

  constructor(text: string, uses: Iterable<string> = []) {
    this.text = text;
    this.uses = new Set(uses);
  }
}

const spellings = new WeakMap<object, Source>();

/** Notes how a value of the DSL is written, so that what is checked is what is printed. */
export function spelt<Value extends object>(value: Value, source: Source): Value {
  spellings.set(value, source);
  return value;
}

export function named(name: string): Source {
  return new Source(name, [name.split('.')[0]!]);
}

/** TypeScript with values in it. A string goes in as a string literal, never as code. */
export function code(strings: readonly string[], ...values: readonly unknown[]): Source {
  return woven(strings, values);
}

/** `code` for a list of values, which can be longer than a call may have arguments. */
export function woven(strings: readonly string[], values: readonly unknown[]): Source {
  const sources = values.map(toSource);
  return new Source(
    strings.map((string, at) => string + (sources[at]?.text ?? '')).join(''),
    sources.flatMap(({ uses }) => [...uses]),
  );
}

export function listed(values: readonly unknown[], separator = ', '): Source {
  const separators = values.map((_, at) => (at > 0 ? separator : ''));
  return woven(separators, values);
}

/** A list of arguments, without the empty objects at its end. */
export function argumentList(values: readonly unknown[]): Source {
  const sources = values.map(toSource);
  while (sources.at(-1)?.text === '{}') sources.pop();
  return listed(sources);
}

export function toSource(value: unknown): Source {
  if (value instanceof Source) return value;
  if (typeof value === 'string')
    return new Source(value.includes('\n') ? `\`${templateText(value)}\`` : quoted(value));
  if (typeof value !== 'object' || value === null) return new Source(String(value));
  if (spellings.has(value)) return spellings.get(value)!;
  if (Array.isArray(value)) return code`[${listed(value)}]`;
  const entries = Object.entries(value).filter(([, member]) => member !== undefined);
  const keys = entries.map(([key], at) => `${at > 0 ? ', ' : ''}${propertyKey(key, quoted)}: `);
  return code`{${woven(
    keys,
    entries.map(([, member]) => member),
  )}}`;
}

/** What an editor would hide, reorder or change: control characters, halves of pairs, and marks of direction. */
const UNSEEN = /[^\P{Cc}\n\t]|[\p{Cs}\u2028\u2029\u202A-\u202E\u2066-\u2069]/gu;

function quoted(text: string): string {
  return JSON.stringify(text).replace(UNSEEN, unicodeEscape);
}

export function templateText(text: string): string {
  return text.replace(/[\\`]|\$(?=\{)/g, '\\$&').replace(UNSEEN, unicodeEscape);
}

/** The value as a function of `item` and `$` if it reads them, or if it must be one. */
export function reader(value: unknown, always = false): Source {
  const body = toSource(value);
  const { uses } = body;
  if (!always && !uses.has('item') && !uses.has('$')) return body;
  const item = uses.has('item') ? 'item' : '';
  const parameters = uses.has('$') ? `${item || '_'}, $` : item;
  const others = [...uses].filter((name) => name !== 'item' && name !== '$');
  return new Source(`(${parameters}) => (${body.text})`, others);
}
