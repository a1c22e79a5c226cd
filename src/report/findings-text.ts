import type { FileResult, Finding, Stop } from '../lint/finding.ts';
import type { Severity } from '../lint/rule.ts';
import { count, plain, printable, type Paint, type Style } from './terminal.ts';

const COLOURS: Record<Severity, Style> = { error: 'red', warning: 'yellow', info: 'blue' };
const LONGEST_ROUTE = 10;

export function routeText(route: readonly Stop[]): string {
  const stops = route.map(({ node, branch }) => (branch ? `${node} (${branch})` : node));
  if (stops.length > LONGEST_ROUTE) stops.splice(4, stops.length - 8, '...');
  return stops.join(' > ');
}

export function findingText(path: string, finding: Finding, paint: Paint = plain): string {
  const { rule, severity, message, line, column, frame, workflow, route, fix } = finding;
  const margin = ' '.repeat(`${line}`.length);
  const carets = ' '.repeat(frame.start) + paint(COLOURS[severity], '^'.repeat(frame.end - frame.start));
  const note = (label: string, text: string | undefined): string =>
    text ? `${margin} = ${label}: ${printable(text)}\n` : '';
  return (
    `${paint(COLOURS[severity], `${severity}[${rule}]`)}: ${paint('bold', printable(message))}\n` +
    `${margin}--> ${printable(path)}:${line}:${column}\n` +
    `${margin} |\n` +
    `${line} | ${printable(frame.text)}\n` +
    `${margin} | ${carets}\n` +
    note('workflow', workflow) +
    note('route', route && routeText(route)) +
    note('fix', fix)
  );
}

/** Why a file, or the rest of it, was not read. */
export function faultText({ path, error, errorPosition }: FileResult): string {
  const position = errorPosition ? `:${errorPosition.line}:${errorPosition.column}` : '';
  return printable(`cannot read ${path}${position}: ${error}`);
}

export function fileText(file: FileResult, paint: Paint = plain): string {
  const blocks = file.findings.map((finding) => `${findingText(file.path, finding, paint)}\n`);
  return blocks.join('') + (file.error ? `${paint('red', 'error')}: ${faultText(file)}\n\n` : '');
}

export interface Totals extends Record<Severity, number> {
  workflows: number;
  unreadable: number;
  skipped: number;
}

export function totalsText({ workflows, unreadable, skipped, error, warning, info }: Totals): string {
  const found = [
    error && count(error, 'error'),
    warning && count(warning, 'warning'),
    info && count(info, 'note'),
  ];
  const verdict = found.filter(Boolean).join(', ') || 'no findings';
  return [
    workflows > 0 ? `Checked ${count(workflows, 'workflow')}: ${verdict}.` : 'No workflow was checked.',
    unreadable > 0 && `${count(unreadable, 'file')} could not be read.`,
    skipped > 0 && `Skipped ${count(skipped, 'JSON file')} with no workflow.`,
  ]
    .filter(Boolean)
    .join(' ');
}
