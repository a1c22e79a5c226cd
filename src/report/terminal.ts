/** Control characters, and the marks that reorder or hide text. */
const UNPRINTABLE = /[\p{Cc}\u2028\u2029\u202A-\u202E\u2066-\u2069]/gu;

/** Makes someone else's text safe for one line of a terminal. It keeps its length, so that carets line up. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (char) => (char === '\t' || char === '\n' ? ' ' : '\uFFFD'));
}

export type Style = 'red' | 'yellow' | 'green' | 'blue' | 'bold' | 'dim';

/** Colours text, or leaves it alone. The command line decides which. */
export type Paint = (style: Style, text: string) => string;

export const plain: Paint = (_, text) => text;

export function count(amount: number, noun: string, plural = `${noun}s`): string {
  return `${amount} ${amount === 1 ? noun : plural}`;
}
