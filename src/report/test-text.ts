import type { Json } from '../common/json.ts';
import type { Outcome } from '../scenario/play.ts';
import {
  isAllowed,
  isMet,
  summaryOf,
  warningsOf,
  type Evaluation,
  type FileReport,
  type Share,
  type TestReport,
} from '../scenario/report.ts';
import { warningLines } from './run-text.ts';
import { count, plain, printable, printableJson, type Paint } from './terminal.ts';
import { yamlText } from './yaml.ts';

/** The JSON report has all of them. */
const MOST_FAILURES = 5;
const MOST_LISTED = 10;
const LONGEST_VALUE = 400;

export function testText(report: TestReport, paint: Paint): string {
  const blocks = [
    ...report.files.map((file) => fileLines(file, report, paint)),
    changeLines(report, paint),
    ...report.coverage.map((coverage) => coverageLines(coverage, paint)),
    summaryLines(report, paint),
  ];
  return `${blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n')}\n`;
}

const indented = (lines: readonly string[]): string[] => lines.map((line) => `  ${line}`);

function fileLines(file: FileReport, { since }: TestReport, paint: Paint): string[] {
  const { path, error, scenarios, evaluations } = file;
  if (error) return error.split('\n').map((line) => `${paint('red', 'error')}: ${printable(line)}`);
  const examples = scenarios.filter(({ example, status }) => example && status !== 'passed');
  const shown = new Set(examples.slice(0, MOST_LISTED));
  const outcomeLines = (outcome: Outcome): string[] => {
    const label = isAllowed(file, outcome)
      ? paint('yellow', 'miss')
      : paint(STYLES[outcome.status], LABELS[outcome.status]);
    return [
      `${label}  ${printable(outcome.name)}`,
      ...indented(indented(explanationLines(path, outcome, paint))),
    ];
  };
  const before = ({ scenario }: Evaluation): Evaluation | undefined =>
    since?.before.find((one) => one.path === path && one.scenario === scenario);
  return [
    paint('bold', printable(path)),
    ...indented([
      ...scenarios.filter((outcome) => !outcome.example || shown.has(outcome)).flatMap(outcomeLines),
      ...more(examples.length - shown.size, 'example'),
      ...evaluations.flatMap((one) => evaluationLines(one, before(one), paint)),
      ...warningLines(warningsOf(file), paint),
    ]),
  ];
}

const LABELS = { passed: 'pass', failed: 'FAIL', incomplete: 'STOP' };
const STYLES = { passed: 'green', failed: 'red', incomplete: 'yellow' } as const;

function more(amount: number, noun: string): string[] {
  return amount > 0 ? [`and ${count(amount, `more ${noun}`)}, which --format json shows`] : [];
}

export function explanationLines(
  path: string,
  { failures, obstacle, line }: Outcome,
  paint: Paint = plain,
): string[] {
  const place = (at: number): string => paint('dim', `${printable(path)}:${at}`);
  if (obstacle) {
    const entry = obstacle.answers ? yamlText({ answers: obstacle.answers }).trimEnd().split('\n') : [];
    return [`${printable(obstacle.message)}  ${place(line)}`, ...indented(entry)];
  }
  const lines = failures.slice(0, MOST_FAILURES).flatMap(({ node, what, expected, got, hint, line: at }) => {
    const [wanted, found] = excerpts(valueText(expected), valueText(got));
    const where = node === null || what.includes(`"${node}"`) ? '' : `at "${node}": `;
    return [
      `${printable(where + what)}  ${place(at)}`,
      `  expected  ${paint('green', wanted)}`,
      `  got       ${paint('red', found)}`,
      ...(hint ? [`  ${printable(hint)}`] : []),
    ];
  });
  return [...lines, ...more(failures.length - MOST_FAILURES, 'difference')];
}

function valueText(value: Json | undefined): string {
  return value === undefined ? 'nothing' : printableJson(value);
}

/** Long values are cut to the part where they first differ. */
function excerpts(one: string, other: string): [string, string] {
  let same = 0;
  while (same < one.length && one[same] === other[same]) same++;
  const start = same > LONGEST_VALUE / 2 ? same - 40 : 0;
  const cut = (text: string): string =>
    `${start > 0 ? '…' : ''}${text.slice(start, start + LONGEST_VALUE)}${text.length > start + LONGEST_VALUE ? '…' : ''}`;
  return [cut(one), cut(other)];
}

/** Never 100% for less than all. */
function percent({ count: part, of }: Share): string {
  return `${part < of ? Math.min(99, Math.round((100 * part) / of)) : 100}%`;
}

function evaluationLines(now: Evaluation, before: Evaluation | undefined, paint: Paint): string[] {
  const share = (name: string, figure: Share, old?: Share | null): [string, string] => [
    printable(name),
    `${percent(figure).padStart(4)}  ${figure.count} of ${figure.of}${old ? `, was ${percent(old)}` : ''}`,
  ];
  const rows = [
    share('passed', now.passed, before?.passed),
    ...Object.entries(now.fields).map(([field, figure]) =>
      share(`${field} right`, figure, before?.fields[field]),
    ),
    ...(now.sentToReview ? [share('sent to review', now.sentToReview, before?.sentToReview)] : []),
    [
      'retries',
      `${`${now.retries}`.padStart(4)}  in ${count(now.modelCalls, 'model call')}${before ? `, was ${before.retries}` : ''}`,
    ],
  ];
  const width = Math.max(...rows.map(([name]) => name!.length));
  const needed = now.passAt < 1 ? `, of which ${Number((now.passAt * 100).toFixed(2))}% must pass` : '';
  return [
    `${isMet(now) ? paint('green', 'pass') : paint('red', 'FAIL')}  ${printable(now.scenario)}: ${count(now.passed.of, 'example')}${needed}`,
    ...rows.map(([name, figure]) => `    ${name!.padEnd(width)}  ${figure}`),
  ];
}

function changeLines({ since }: TestReport, paint: Paint): string[] {
  if (!since) return [];
  const { path, changes, compared } = since;
  const better = changes.filter(({ now }) => now === 'right').length;
  const tally =
    compared === 0
      ? 'it has none of these scenarios'
      : `${better} better and ${changes.length - better} worse, in ${count(compared, 'scenario')} that both have`;
  return [
    `${paint('bold', `Since ${printable(path)}`)}: ${tally}`,
    ...changes.map(
      ({ name, field, now }) =>
        `  ${paint(now === 'right' ? 'green' : 'red', `now ${now}`)}  ${printable(field === null ? name : `${name}: ${field}`)}`,
    ),
  ];
}

function coverageLines(
  { workflow, nodes, branches }: TestReport['coverage'][number],
  paint: Paint,
): string[] {
  const tally = ({ total, missed }: typeof nodes | typeof branches, noun: string, plural?: string): string =>
    `${total - missed.length} of ${count(total, noun, plural)}`;
  // The branches of a node that never ran go without saying.
  const unreached = new Set(nodes.missed);
  const untaken = branches.missed.filter(({ node }) => !unreached.has(node));
  return [
    `${paint('bold', printable(workflow))}: reached ${tally(nodes, 'node')}${branches.total > 0 ? ` and ${tally(branches, 'branch', 'branches')}` : ''}`,
    ...untaken.map(
      ({ node, branch }) => `  ${paint('dim', 'never taken  ')}  ${printable(`${node} → ${branch}`)}`,
    ),
    ...nodes.missed.map((node) => `  ${paint('dim', 'never reached')}  ${printable(node)}`),
  ];
}

function summaryLines(report: TestReport, paint: Paint): string[] {
  const { result, passed, failed, allowed, incomplete, unreadable } = summaryOf(report);
  const parts = [
    `${passed} passed`,
    failed > 0 && `${failed} failed`,
    allowed > 0 && `${allowed} missed within passAt`,
    incomplete > 0 && `${incomplete} could not finish`,
    unreadable > 0 && `${count(unreadable, 'file')} could not be used`,
  ];
  const { model, stopped } = report;
  const tokens = model?.tokens
    ? `${model.tokens.input} tokens in and ${model.tokens.output} out`
    : 'and the server gave no count of tokens';
  return [
    ...(model
      ? [`${printable(model.name)}: ${count(model.calls, 'call')}${model.calls > 0 ? `, ${tokens}` : ''}`]
      : []),
    ...(stopped ? [`${paint('red', 'stopped')}: ${printable(stopped)}`] : []),
    paint(STYLES[result], parts.filter(Boolean).join(', ')),
  ];
}
