import type { JsonObject } from '../../common/json.ts';
import type { Reads } from '../expression/variables.ts';
import type { Item } from '../state.ts';

/** A value with a number that is the same each time, since JSON keeps no identity. */
export type Numbered<T> = readonly [id: number, value: T];

/** The one way out of the sandbox. Only JSON crosses, and none of these has an effect outside the run. */
export interface Host extends Reads {
  numberedOutput(...where: Parameters<Reads['output']>): Numbered<Numbered<Item>[]>;
  numberedItem(
    read: 'ancestor' | 'positional' | 'outputItem',
    ...where: Parameters<Reads['outputItem']>
  ): Numbered<Item> | undefined;
  /** One of n8n's own helpers for text. */
  textHelper(name: string, text: string, values: unknown[]): unknown;
  /** The source of a CommonJS module. */
  library(name: Library): string;
  /** Whether `require` is allowed to load it. */
  allowsModule(name: string): boolean;
  /** The same bytes in another of Node's encodings. */
  recode(text: string, from: string, to: string): string;
  /** A hash in hex, or with a key an HMAC. Each character of the data and the key is one byte. */
  digest(algorithm: string, data: string, key?: string): string;
  randomUuid(): string;
  /** Moves the run's clock. */
  sleep(milliseconds: number): void;
  jsonError(text: string): string | undefined;
  /** V8's words for an error of QuickJS. */
  reword(name: string, message: string, stack: string): string;
  staticData(scope: string): JsonObject;
  keepStaticData(scope: string, data: JsonObject): void;
  /** The run's clock, in milliseconds since 1970. */
  now(): number;
  /** QuickJS reads fewer forms of a date than V8, and writes one without its zone's name. */
  parseDate(text: string): number | null;
  dateText(time: number): string;
  /** The next of a series that is the same in each run. */
  seed(): number;
  /** Luxon's source, and the workflow's time zone. */
  dates(): { source: string; zone: string };
  /** QuickJS has no `Intl`. */
  intl(format: string, method: string, locale: unknown, options: unknown, values: unknown[]): unknown;
}

/** The first two are parts of the guest, and the others come from n8n's package. */
export type Library = 'helpers' | 'node' | 'jmespath' | 'text';

/**
 * What the host asks of the sandbox. The first four are expressions: `date` gives a Luxon date as its ISO text and
 * its zone, and `json` gives an object as JSON text. Then come Code in its two modes, Function and Function Item.
 */
export type Job = 'value' | 'text' | 'date' | 'json' | 'eachItem' | 'allItems' | 'function' | 'functionItem';

export interface Answer {
  readonly value?: unknown;
  /** JSON has no way to write these. */
  readonly special?: { readonly kind: 'date' | 'number'; readonly text: string };
  readonly error?: { readonly message: string; readonly stack?: string };
}
