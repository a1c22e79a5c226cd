import { printable } from '../terminal.ts';

/** Markup that is safe to put into a page as it is. Anything else that a template is given becomes text. */
export class Html {
  readonly markup: string;

  constructor(markup: string) {
    this.markup = markup;
  }
}

/** `false`, `null` and `undefined` leave nothing, so that `condition && html` works. */
export type Content = Html | string | number | false | null | undefined | readonly Content[];

/** A template tag that escapes every value. Put attribute values in double quotes. */
export function html(literals: TemplateStringsArray, ...values: Content[]): Html {
  return new Html(literals.map((literal, at) => unindented(literal) + markupOf(values[at])).join(''));
}

/** The same tag under a name that Prettier leaves alone, for places where added white space would show. */
export const tight = html;

function unindented(literal: string): string {
  return literal.replace(/\n\s+/g, '\n');
}

function markupOf(content: Content): string {
  if (content instanceof Html) return content.markup;
  if (Array.isArray(content)) return content.map(markupOf).join('');
  if (typeof content === 'number') return `${content}`;
  return typeof content === 'string' ? escaped(content) : '';
}

function escaped(text: string): string {
  const visible = text.replace(/[^\t\n\r]+/g, printable);
  return visible.replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`);
}
