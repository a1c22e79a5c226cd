import type { Ceiling, ModelStep, Start, Step, Summary } from '../analysis/summary.ts';
import type { Verdict } from '../lint/verdict.ts';
import { count, plain, printable, type Paint } from './terminal.ts';
import { verdictText } from './verdict-text.ts';

/** Which of a reader's questions a section answers. */
export type Topic = 'start' | 'change' | 'setup' | 'use';

/** A heading, and the lines beside it. */
export type Section = readonly [heading: string, topic: Topic, lines: readonly string[]];

/** A summary in words, for any format to lay out. The lines hold the export's own text, not yet escaped. */
export function summarySections(summary: Summary, ceiling?: Ceiling): Section[] {
  const { triggers, models, reads, stores, actions, unknown, hosts, credentials, tables, callNotes } =
    summary;
  const sections: Section[] = [
    ['Starts with', 'start', orElse(triggers.map(triggerText), 'no trigger')],
    ['Models', 'use', orElse(models.map(modelText), 'none')],
    ['Reads outside', 'use', orElse(reads.map(stepText), 'nothing')],
    [
      'Acts outside',
      'change',
      orElse(actions.map(stepText), unknown.length > 0 ? 'nothing that flowlatch knows' : 'nothing'),
    ],
    ['Writes in n8n', 'change', stores.map(stepText)],
    ['Unknown', 'change', unknown.map(stepText)],
    [
      'Hosts',
      'use',
      hosts.map(({ host, nodes }) => `${host ?? 'an address that is not fixed'}, ${usersText(nodes)}`),
    ],
    [
      'Credentials',
      'setup',
      orElse([...incompleteText(summary), ...credentials.map(credentialText)], 'none'),
    ],
    ['Data Tables', 'setup', tables.flatMap(tableLines)],
    ['Model calls', 'use', [callsText(summary), ...callNotes]],
    ['Usage ceiling', 'use', ceiling ? ceilingLines(summary, ceiling) : []],
  ];
  return sections.filter(([, , lines]) => lines.length > 0);
}

const HEADING_WIDTH = 15;

export function summaryText(
  verdict: Verdict,
  summary: Summary,
  ceiling?: Ceiling,
  paint: Paint = plain,
): string {
  const title = `${paint('bold', printable(summary.name || 'Unnamed workflow'))} (${sizeText(summary)})`;
  const rows = summarySections(summary, ceiling).flatMap(([heading, , lines]) =>
    lines.map((line, at) => paint('blue', (at === 0 ? heading : '').padEnd(HEADING_WIDTH)) + printable(line)),
  );
  return `${verdictText(verdict, undefined, paint)}\n${title}\n\n${rows.join('\n')}\n`;
}

/** Such as "15 nodes, not active". */
export function sizeText({ nodeCount, active }: Summary): string {
  return `${count(nodeCount, 'node')}, ${active ? 'active' : 'not active'}`;
}

function orElse(lines: string[], otherwise: string): string[] {
  return lines.length > 0 ? lines : [otherwise];
}

function stepText({ node, does, disabled }: Step): string {
  return `"${node}"${disabled ? ' (disabled)' : ''}: ${does}`;
}

function triggerText(trigger: Start): string {
  return `${stepText(trigger)}, started by ${trigger.startedBy}`;
}

function incompleteText({ credentialsUnknownFor: nodes }: Summary): string[] {
  return nodes.length > 0
    ? [`this list may be incomplete: flowlatch cannot tell what is needed ${usersText(nodes)}`]
    : [];
}

function modelText({ node, models, maxCalls, repeats }: ModelStep): string {
  const names = models.map(({ provider, model }) => (model ? `${model} (${provider})` : provider));
  const why = repeats.length > 0 ? `, as ${repeats.join(', and ')}` : '';
  return `"${node}": ${names.join(', ')}${repeatedText(maxCalls)}${why}`;
}

function repeatedText(maxCalls: number | null): string {
  if (maxCalls === null) return '; no limit on its calls';
  return maxCalls > 1 ? `; up to ${maxCalls} calls` : '';
}

const MOST_USERS = 3;

function usersText(nodes: readonly string[]): string {
  const named = nodes.slice(0, MOST_USERS).map((node) => `"${node}"`);
  return `for ${named.join(', ')}${nodes.length > MOST_USERS ? ` and ${nodes.length - MOST_USERS} more` : ''}`;
}

function credentialText({ type, name, nodes }: Summary['credentials'][number]): string {
  return `${type}${name ? ` "${name}"` : ''}, ${usersText(nodes)}`;
}

const CHOSEN = {
  name: 'by name',
  list: 'from the list: choose it again after import',
  id: 'by id: choose it again after import',
  expression: 'by an expression',
};

const COLUMNS_PER_LINE = 4;

function tableLines({ name, by, columns }: Summary['tables'][number]): string[] {
  const lines = [`${name} (${CHOSEN[by]})`];
  for (let at = 0; at < columns.length; at += COLUMNS_PER_LINE) {
    const some = columns.slice(at, at + COLUMNS_PER_LINE);
    lines.push(`  ${some.map((column) => `${column.name}: ${column.type}`).join(', ')}`);
  }
  return lines;
}

function callsText({ maxModelCalls }: Summary): string {
  if (maxModelCalls === null) return 'no limit for one item';
  return maxModelCalls === 0 ? 'none' : `at most ${figure(maxModelCalls)} for one item`;
}

function ceilingLines(
  { maxModelCalls, callNotes }: Summary,
  { itemsPerDay, tokensPerCall, callsPerDay, tokensPerDay }: Ceiling,
): string[] {
  if (maxModelCalls === null || callsPerDay === null) return ['none, since one item has no limit'];
  const lines = [
    `${figure(itemsPerDay)} items a day × ${figure(maxModelCalls)} = ${figure(callsPerDay)} calls a day`,
  ];
  if (tokensPerCall !== undefined && tokensPerDay != null)
    lines.push(
      `${figure(callsPerDay)} calls × ${figure(tokensPerCall)} tokens = ${figure(tokensPerDay)} tokens a day`,
    );
  if (callNotes.length > 0) lines.push('Count as items all those that the notes above name.');
  return lines;
}

function figure(amount: number): string {
  return amount.toLocaleString('en');
}
