import { unicodeEscape } from '../common/json.ts';

/** Control characters, and the marks that reorder or hide text. */
const UNPRINTABLE = /[\p{Cc}\u2028\u2029\u202A-\u202E\u2066-\u2069]/gu;

/** Makes someone else's text safe for one line of a terminal. It keeps its length, so that carets line up. */
export function printable(text: string): string {
  if (text.search(UNPRINTABLE) < 0) return text;
  return text.replace(UNPRINTABLE, (char) => (char === '\t' || char === '\n' ? ' ' : '\uFFFD'));
}

/** The characters of `UNPRINTABLE` that `JSON.stringify` leaves as they are. */
const UNESCAPED = /[\u007F-\u009F\u2028-\u202E\u2066-\u2069]/g;

/** JSON that is safe for a terminal, and still parses to the same value. */
export function printableJson(value: unknown, indent?: number): string {
  return JSON.stringify(value, null, indent).replace(UNESCAPED, unicodeEscape);
}

export type Style = 'red' | 'yellow' | 'green' | 'blue' | 'bold' | 'dim';

/** Colours text, or leaves it alone. The command line decides which. */
export type Paint = (style: Style, text: string) => string;

export const plain: Paint = (_, text) => text;

export function count(amount: number, noun: string, plural = `${noun}s`): string {
  return `${amount} ${amount === 1 ? noun : plural}`;
}
