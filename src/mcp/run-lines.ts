// The result of a run, with the ending first and no more than was asked for.
import type { Workflow } from '../export/workflow.ts';
import { describe } from '../nodes/describe.ts';
import { isTrigger } from '../nodes/triggers.ts';
import { reasonOf, runBlocks, stepNotes } from '../report/run-text.ts';
import { count, plain, printable, printableJson } from '../report/terminal.ts';
import type { RunResult, ToolUse } from '../run/types.ts';
import type { Setup } from '../scenario/schema.ts';
import { outputFieldsOf } from './output-fields.ts';
import { runNotes } from './run-notes.ts';

export interface Detail {
  /** The nodes whose items are shown. */
  readonly show?: readonly string[];
  readonly full?: boolean;
}

const MOST_STEPS = 60;
const MOST_ENTRIES = 5;
const LONGEST = { unasked: 600, asked: 8000 };

export function runLines(
  result: RunResult,
  draft: Workflow,
  setup: Setup,
  { show = [], full }: Detail,
): string[] {
  const { route } = result;
  const itemsOf = (name: string): unknown[] =>
    route.filter(({ node }) => node === name).flatMap(({ outputs }) => outputs.flat());
  return [
    ...endingLines(result, draft),
    ...runNotes(result, draft, setup),
    ...(full ? runBlocks(result, draft, plain) : shortLines(result, draft)),
    ...toolLines(result, full),
    ...show.map((name) => `Items of "${name}": ${clipped(itemsOf(name), LONGEST.asked)}`),
  ];
}

function endingLines(result: RunResult, { byName }: Workflow): string[] {
  const { status, unsupported } = result;
  const stoppedAt = unsupported && byName.get(unsupported.node);
  if (stoppedAt && isTrigger(stoppedAt)) {
    const fields = outputFieldsOf(stoppedAt);
    return [
      `${status}: "${stoppedAt.name}" waits for something from outside: give its item as \`input\`${fields ? `, with any of ${fields}` : ''}`,
    ];
  }
  return [
    `${status}: ${reasonOf(result, '`answers`')}`,
    ...(unsupported?.entry ? [printableJson(unsupported.entry)] : []),
    ...(status === 'waiting' ? [TO_GO_ON] : []),
  ];
}

const TO_GO_ON =
  'To go on, put the node or approval tool that waits in `answers`, with [{ "data": { "approved": true } }], the fields of its form, or [{ "$timeout": true }].';

function shortLines({ route, sent, response, rows }: RunResult, draft: Workflow): string[] {
  const steps = route
    .slice(0, MOST_STEPS)
    .map((step) => `${printable(step.node)}: ${stepNotes({ ...step, pinned: false }, draft)}`);
  const last = route.at(-1);
  const lastItems = last?.outputs.flat() ?? [];
  const tables = Object.entries(rows);
  const hasEffects = !!response || sent.length > 0 || tables.some(([, all]) => all.length > 0);
  const lastNode = last && draft.byName.get(last.node);
  const isReply = !!lastNode && !!describe(lastNode).model;
  return [
    `Route: ${[...steps, ...more(route.length - MOST_STEPS, 'step')].join(' > ')}`,
    ...some(sent, 'call', ({ node, parameters }) => `Sent by "${node}": ${clipped(parameters)}`),
    ...(response ? [`Response: ${clipped(response)}`] : []),
    ...tables.flatMap(([table, all]) => [
      `${table}: ${count(all.length, 'row')}`,
      ...some(all, 'row', (row) => `  ${clipped(row)}`),
    ]),
    ...(lastItems.length > 0 && (isReply || !hasEffects)
      ? [`Items of "${last!.node}": ${clipped(lastItems)}`]
      : []),
  ];
}

/** What the model was told of each tool that it called. A call repeats the uses of its node's call before it. */
function toolLines({ calls }: RunResult, full?: boolean): string[] {
  const told = new Map<string, number>();
  const uses = calls.flatMap(({ node, toolUses = [] }) => {
    const fresh = toolUses.slice(told.get(node));
    told.set(node, toolUses.length);
    return fresh;
  });
  const lineOf = ({ tool, input, result }: ToolUse): string =>
    `Tool "${printable(tool)}", given ${clipped(input)}, told the model: ${clipped(result, full ? LONGEST.asked : LONGEST.unasked)}`;
  return full ? uses.map(lineOf) : some(uses, 'tool call', lineOf);
}

function some<T>(list: readonly T[], noun: string, lineOf: (entry: T) => string): string[] {
  return [...list.slice(0, MOST_ENTRIES).map(lineOf), ...more(list.length - MOST_ENTRIES, noun)];
}

function more(amount: number, noun: string): string[] {
  return amount > 0 ? [`and ${count(amount, `more ${noun}`)}`] : [];
}

function clipped(value: unknown, longest = LONGEST.unasked): string {
  const text = printableJson(value);
  return text.length > longest ? `${text.slice(0, longest)}…` : text;
}
