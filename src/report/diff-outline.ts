// What every format of a comparison says, and in which order. The formats only decide how it looks.
import { groupBy } from '../common/group-by.ts';
import type { Json } from '../common/json.ts';
import type { Change, Comparison, End, FieldChange, Line, Rewiring } from '../compare/comparison.ts';
import { count } from './terminal.ts';

export type Shift = 'added' | 'removed' | 'changed';

export const SIGNS: Record<Shift, string> = { added: '+', removed: '-', changed: '~' };

/** All that happened to one node, or to the workflow itself. */
export interface Section {
  readonly shift: Shift;
  readonly node: string | null;
  readonly title: string;
  /** Such as `added: Gmail` or `renamed from "Ask"`. */
  readonly note: string;
  readonly rows: readonly Row[];
}

/** A value with what it was and is, or a text with its changed lines. */
export interface Row {
  readonly label: string;
  readonly before?: string;
  readonly after?: string;
  readonly remark?: string;
  /** Runs of lines that follow one another. */
  readonly hunks?: readonly (readonly Line[])[];
}

export function sectionsOf(changes: readonly Change[]): Section[] {
  return [...groupBy(changes, ({ node }) => node)].map(([node, own]) => {
    const shift =
      own.map(({ kind }) => kind).find((kind) => kind === 'added' || kind === 'removed') ?? 'changed';
    const notes = new Set(own.map(noteOf));
    return {
      shift,
      node,
      title: node === null ? 'The workflow' : node || 'A node with no name',
      note: shift === 'changed' ? [...notes].join(', ') : noteOf(own.find(({ kind }) => kind === shift)!),
      rows: own.flatMap(rowsOf),
    };
  });
}

function noteOf(change: Change): string {
  if (change.kind === 'renamed') return `renamed from "${change.from}"`;
  return 'type' in change ? `${change.kind}: ${change.type}` : change.kind;
}

function rowsOf(change: Change): Row[] {
  if (change.kind === 'added') return change.fields.map(fieldRow);
  if (change.kind === 'changed') return [fieldRow(change)];
  return change.kind === 'rewired' ? [wiringRow(change)] : [];
}

function fieldRow({ field, before, after, lines }: FieldChange): Row {
  if (lines?.length) return { label: field, hunks: hunksOf(lines) };
  if (lines) return { label: field, remark: 'only its line endings differ' };
  const row = { label: field, before: valueText(before), after: valueText(after) };
  return row.before === row.after
    ? { label: field, remark: 'one hidden value was replaced by another' }
    : row;
}

function valueText(value: Json | undefined): string | undefined {
  return typeof value === 'string' && value ? `"${value}"` : JSON.stringify(value);
}

/** Between two hunks, lines that are the same in both texts were left out. */
function hunksOf(lines: readonly Line[]): Line[][] {
  const hunks: Line[][] = [];
  for (const line of lines) {
    const last = hunks.at(-1)?.at(-1);
    const isAfterGap = last && !shiftOf(last) && !shiftOf(line) && line.after !== last.after! + 1;
    if (!last || isAfterGap) hunks.push([]);
    hunks.at(-1)!.push(line);
  }
  return hunks;
}

/** Undefined for a line that is in both texts. */
export function shiftOf({ before, after }: Line): 'added' | 'removed' | undefined {
  if (before === undefined) return 'added';
  return after === undefined ? 'removed' : undefined;
}

function wiringRow({ connection, branch, connected, disconnected }: Rewiring): Row {
  const endText = ({ node, input }: End): string => `"${node}"${input > 0 ? ` (input ${input + 1})` : ''}`;
  const [before, after] = [disconnected, connected].map((ends) => ends.map(endText).join(', ') || undefined);
  const leads = branch ? `output "${branch}" leads to` : 'leads to';
  return { label: connection === 'main' ? leads : 'is attached to', before, after };
}

export function isEmpty({ changes, newFindings }: Comparison): boolean {
  return changes.length === 0 && newFindings.length === 0;
}

/** Such as "1 node added, 2 rewired." */
export function tallyText(comparisons: readonly Comparison[]): string {
  const nodesThatWere = (wanted: Change['kind']): number =>
    comparisons.flatMap(({ changes }) =>
      [...groupBy(changes, ({ node }) => node)].filter(([node, own]) => {
        const whole = own.find(({ kind }) => kind === 'added' || kind === 'removed');
        return node !== null && (whole ? [whole] : own).some(({ kind }) => kind === wanted);
      }),
    ).length;
  const kinds = (['added', 'removed', 'renamed', 'rewired', 'changed'] as const).filter(nodesThatWere);
  const parts = kinds.map(
    (kind, at) => `${at === 0 ? count(nodesThatWere(kind), 'node') : nodesThatWere(kind)} ${kind}`,
  );
  if (comparisons.some(({ changes }) => changes.some(({ node }) => node === null)))
    parts.push("the workflow's settings changed");
  const tally = parts.join(', ') || 'no change that matters to n8n';
  return `${tally[0]!.toUpperCase()}${tally.slice(1)}.`;
}

/** Such as "2 findings cleared: auto-mapping ("Save"), ...". */
export function clearedText({ clearedFindings }: Comparison): string | undefined {
  const named = clearedFindings.map(({ rule, node }) => (node ? `${rule} on "${node}"` : rule));
  return named.length > 0
    ? `${count(named.length, 'finding')} cleared: ${[...new Set(named)].join(', ')}.`
    : undefined;
}
