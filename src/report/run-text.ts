import type { Workflow } from '../export/workflow.ts';
import { outputLabel } from '../nodes/ports.ts';
import type { ModelCall, RunResult, Step } from '../run/types.ts';
import { count, printable, type Paint, type Style } from './terminal.ts';

/** An endless loop makes thousands of each. */
const MOST_SHOWN = 100;

/** The route, each prompt and reply, the rows, and how the run ended. */
export function runText(result: RunResult, workflow: Workflow, paint: Paint): string {
  const ending = [endingLine(result, paint), ...entryLines(result)].join('\n');
  return `${[...runBlocks(result, workflow, paint), ending].join('\n\n')}\n`;
}

export function warningLines(warnings: readonly string[], paint: Paint): string[] {
  return warnings.map((warning) => `${paint('yellow', 'warning')}: ${printable(warning)}`);
}

/** All but how the run ended. */
export function runBlocks(result: RunResult, workflow: Workflow, paint: Paint): string[] {
  const heading = (text: string): string => paint('bold', printable(text));
  const sections = [
    [heading('Route'), ...some(result.route, 'step', (step) => [stepLine(step, workflow, paint)])],
    some(result.calls, 'model call', (call) => [
      heading(`Model call ${call.index + 1}: ${call.node}`),
      ...callLines(call, paint),
    ]),
    some(result.sent, 'call', ({ node, parameters }) => [
      heading(`Sent: ${node}`),
      ...fieldLines(parameters, '  ', paint),
    ]),
    result.response ? [heading('Response'), ...fieldLines(result.response, '  ', paint)] : [],
    ...Object.entries(result.rows).map(([table, rows]) => [
      heading(`${table}: ${count(rows.length, 'row')}`),
      ...some(rows, 'row', (row, at) => [`  row ${at + 1}`, ...fieldLines(row, '    ', paint)]),
    ]),
    warningLines(result.warnings ?? [], paint),
  ];
  return sections.filter((lines) => lines.length > 0).map((lines) => lines.join('\n'));
}

function some<T>(list: readonly T[], noun: string, linesOf: (entry: T, at: number) => string[]): string[] {
  const lines = list.slice(0, MOST_SHOWN).flatMap(linesOf);
  if (list.length <= MOST_SHOWN) return lines;
  return [...lines, `  and ${count(list.length - MOST_SHOWN, `more ${noun}`)}, which --format json shows`];
}

function stepLine(step: Step, workflow: Workflow, paint: Paint): string {
  return `  ${printable(step.node)}  ${paint('dim', stepNotes(step, workflow))}`;
}

/** Such as "2 items (true)". */
export function stepNotes({ node, outputs, pinned }: Step, workflow: Workflow): string {
  const known = workflow.byName.get(node);
  const sent = outputs.flatMap((items, output) => {
    const label = known && outputLabel(known, output);
    return items.length === 0 ? [] : `${count(items.length, 'item')}${label ? ` (${label})` : ''}`;
  });
  const notes = [sent.join(', ') || 'no items', pinned && 'pinned', known?.disabled && 'disabled'].filter(
    Boolean,
  );
  return printable(notes.join(', '));
}

function callLines({ messages, prompt, reply }: ModelCall, paint: Paint): string[] {
  const quoted = (label: string, text: string): string[] => [
    `  ${paint('dim', label)}`,
    ...text.split(/\r?\n/).map((line) => `  | ${printable(line)}`.trimEnd()),
  ];
  return [
    ...messages.flatMap(({ role, text }) => quoted(role, text)),
    ...quoted('prompt', prompt),
    ...(typeof reply === 'string'
      ? quoted('reply', reply)
      : 'status' in reply
        ? [`  ${paint('red', `failed with status ${reply.status}`)}`]
        : [reply]
            .flat()
            .flatMap(({ tool, input = {} }) => quoted(`calls ${printable(tool)}`, JSON.stringify(input)))),
  ];
}

function fieldLines(fields: object, indent: string, paint: Paint): string[] {
  const width = Object.keys(fields).reduce((widest, { length }) => Math.max(widest, length), 0);
  return Object.entries(fields).map(
    ([name, value]) =>
      `${indent}${paint('dim', printable(name).padEnd(width))}  ${printable(JSON.stringify(value) ?? 'undefined')}`,
  );
}

function entryLines({ unsupported }: RunResult): string[] {
  return unsupported?.entry ? JSON.stringify(unsupported.entry, null, 2).split('\n').map(printable) : [];
}

const STYLES: Record<RunResult['status'], Style> = {
  success: 'green',
  error: 'red',
  waiting: 'yellow',
  unsupported: 'yellow',
};

function endingLine(result: RunResult, paint: Paint): string {
  return `${paint(STYLES[result.status], result.status)}: ${printable(reasonOf(result))}`;
}

/** `answers` is what the reader calls the place where answers go. */
export function reasonOf(
  { status, error, unsupported, route, modelCalls }: RunResult,
  answers = 'the file of --answers',
): string {
  if (error) return `"${error.node}" stopped the run: ${error.message}`;
  if (unsupported?.entry)
    return `"${unsupported.node}" needs an answer, since flowlatch does not run ${unsupported.feature}: put this in ${answers}, and fill in what the node would give`;
  if (unsupported)
    return `"${unsupported.node}" needs ${unsupported.feature}, which flowlatch does not run: give its output in ${answers}, or pin it in n8n, to go past it`;
  if (status === 'waiting')
    return `n8n would put the run aside at "${route.at(-1)!.node}" until its wait is over`;
  return `${count(route.length, 'step')}, ${count(modelCalls, 'model call')}`;
}
