import type { FileResult, Finding, Stop } from '../lint/finding.ts';
import { SEVERITIES, type Severity } from '../lint/rule.ts';
import type { Reporter, Totals } from './findings-reporter.ts';
import { count, plain, printable, type Paint, type Style } from './terminal.ts';
import { answersText, subjectText, verdictText } from './verdict-text.ts';

const COLOURS: Record<Severity, Style> = { error: 'red', warning: 'yellow', info: 'blue' };
const LONGEST_ROUTE = 10;

export function gravestFirst(findings: readonly Finding[]): Finding[] {
  return findings.toSorted((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
}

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

export function textReporter({ paint }: { paint: Paint }): Reporter {
  let gap = '';
  return {
    start: '',
    file(file) {
      const findings = fileText(file, paint);
      const text = (findings && gap + findings) + verdictsText(file, paint).join('');
      gap = file.verdicts ? '\n' : '';
      return text;
    },
    end: () => '',
  };
}

/** The verdict on each workflow of a file. */
export function verdictsText({ path, verdicts = [] }: FileResult, paint: Paint = plain): string[] {
  return verdicts.map((verdict, at) => verdictText(verdict, subjectText(path, verdicts, at), paint));
}

/** A finding without its frame, for the formats that show the place in their own way. */
export function explanationText({ message, workflow, route, fix }: Finding): string {
  const lines = [
    message,
    workflow && `Workflow: ${workflow}`,
    route && `Route: ${routeText(route)}`,
    `Fix: ${fix}`,
  ];
  return lines.flatMap((line) => (line ? printable(line) : [])).join('\n');
}

export function totalsText(totals: Totals): string {
  const { workflows, unreadable, skipped, ignored, baselined, fixed, fixable } = totals;
  const sentences = [
    workflows > 0
      ? `Checked ${count(workflows, 'workflow')}: ${foundText(totals)}.`
      : 'No workflow was checked.',
    workflows > 1 && answersText(totals.verdicts),
    unreadable > 0 && `${count(unreadable, 'file')} could not be read.`,
    skipped > 0 && `Skipped ${count(skipped, 'JSON file')} with no workflow.`,
    ignored > 0 && `The config ignores ${count(ignored, 'finding')}.`,
    baselined > 0 && `The baseline hides ${count(baselined, 'old finding')}.`,
    fixed > 0 && `Repaired ${count(fixed, 'finding')}.`,
    fixable > 0 && `--fix can repair ${count(fixable, 'finding')}.`,
  ];
  return sentences.filter(Boolean).join(' ');
}

function foundText({ error, warning, info, ignored, baselined }: Totals): string {
  const found = [
    error && count(error, 'error'),
    warning && count(warning, 'warning'),
    info && count(info, 'note'),
  ];
  return found.filter(Boolean).join(', ') || (ignored + baselined > 0 ? 'no new findings' : 'no findings');
}
