import { Document, isPair, isScalar, visit } from 'yaml';
import { unicodeEscape } from '../common/json.ts';
import { printable, printableJson } from './terminal.ts';

const LONGEST_LINE = 70;

/** YAML as a person would write it, with short lists and objects on one line. It is safe for a terminal. */
export function yamlText(value: object, comment?: string): string {
  const document = new Document(value, { aliasDuplicateObjects: false });
  document.commentBefore = comment?.replace(/^/gm, ' ') ?? null;
  visit(document, {
    Collection(_, collection) {
      if (!collection.items.every((item) => isScalar(isPair(item) ? item.value : item))) return;
      const text = JSON.stringify(collection);
      collection.flow = text.length < LONGEST_LINE && !text.includes('\\n');
    },
    // Only double quotes allow an escape.
    Scalar(_, scalar) {
      if (printableJson(scalar.value) !== JSON.stringify(scalar.value)) scalar.type = 'QUOTE_DOUBLE';
    },
  });
  return document
    .toString({ lineWidth: 0, singleQuote: true })
    .replace(/[^\t\n -~]/gu, (char) => (printable(char) === char ? char : unicodeEscape(char)));
}
