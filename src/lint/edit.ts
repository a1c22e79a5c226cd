import { groupBy } from '../common/group-by.ts';
import { isObject, valueAt, type Json, type JsonPath } from '../common/json.ts';
import { locate } from '../export/locate.ts';
import type { Span } from '../export/location.ts';
import type { ExportDocument } from '../export/read.ts';
import { skipSpace } from '../export/scan.ts';
import type { Edit } from '../script/edits.ts';
import type { Change } from './rule.ts';

/** How a document is laid out. Both are empty for one that is written on a single line. */
interface Layout {
  readonly lineBreak: string;
  readonly indent: string;
}

/** The smallest edits that make some changes to a document, in its own layout. No change may lie inside another. */
export function editsFor(text: string, { json, start }: ExportDocument, changes: readonly Change[]): Edit[] {
  const layout = layoutOf(text, start);
  const anchored = changes.map((change) => anchor(json, change));
  const exists = ({ path }: Change): boolean => valueAt(json, path) !== undefined;
  const replaced = anchored.filter(exists);
  const added = [
    ...groupBy(
      anchored.filter((change) => !exists(change)),
      holderText,
    ).values(),
  ];
  const holders = added.map(([first]) => ({ path: first!.path.slice(0, -1) }));
  return [
    ...locate(text, start, replaced).map((span, at) => {
      const { path, value } = replaced[at]!;
      return replacement(text, span, valueAt(json, path), value, layout);
    }),
    ...locate(text, start, holders).map((span, at) => addition(text, span, added[at]!, layout)),
  ];
}

/** Moves a change up to the nearest object or list that is there. */
function anchor(json: Json, change: Change): Change {
  const holder = change.path.slice(0, -1);
  if (isObject(valueAt(json, holder)) || valueAt(json, change.path) !== undefined) return change;
  return anchor(json, { path: holder, value: { [change.path.at(-1)!]: change.value } });
}

function holderText({ path }: { path: JsonPath }): string {
  return JSON.stringify(path.slice(0, -1));
}

function replacement(text: string, span: Span, old: Json | undefined, value: Json, layout: Layout): Edit {
  if (typeof old !== 'string' || typeof value !== 'string' || !value.endsWith(old))
    return { ...span, text: spell(value, marginAt(text, span.start, layout), layout) };
  // The rest of the string keeps its spelling, such as an escaped slash.
  const prefix = value.slice(0, value.length - old.length);
  return { start: span.start + 1, end: span.start + 1, text: JSON.stringify(prefix).slice(1, -1) };
}

function addition(text: string, holder: Span, members: readonly Change[], layout: Layout): Edit {
  const margin = marginAt(text, holder.start, layout);
  const object = spell(
    Object.fromEntries(members.map(({ path, value }) => [path.at(-1), value])),
    margin,
    layout,
  );
  const inside = text.slice(holder.start + 1, holder.end - 1).trimEnd();
  if (inside === '') return { ...holder, text: object };
  const end = holder.start + 1 + inside.length;
  return { start: end, end, text: `,${object.slice(1, -1).trimEnd()}` };
}

function spell(value: Json, margin: string, { lineBreak, indent }: Layout): string {
  return JSON.stringify(value, null, indent).replaceAll('\n', lineBreak + margin);
}

function layoutOf(text: string, start: number): Layout {
  const inside = skipSpace(text, start) + 1;
  const [, lineBreak = '', indent = ''] =
    /^[ \t]*(\r\n|\r|\n)\s*?([ \t]*)\S/.exec(text.slice(inside, inside + 64)) ?? [];
  return { lineBreak, indent };
}

/** The indentation of the line that holds an offset. */
function marginAt(text: string, offset: number, { lineBreak }: Layout): string {
  if (!lineBreak) return '';
  const lineStart = text.lastIndexOf(lineBreak.at(-1)!, offset) + 1;
  return text.slice(lineStart, skipSpace(text, lineStart));
}
