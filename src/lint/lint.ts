import { maskWithOthers, type Mask } from '../analysis/secrets/mask.ts';
import { groupBy } from '../common/group-by.ts';
import { NestingError, valueAt, type JsonPath } from '../common/json.ts';
import { locate, positionsIn, positionsInFile } from '../export/locate.ts';
import type { Span } from '../export/location.ts';
import { readExport, workflowsIn, type Export, type ExportDocument, type Fault } from '../export/read.ts';
import type { Connection, Workflow, WorkflowNode } from '../export/workflow.ts';
import { outputLabel } from '../nodes/ports.ts';
import { linkAmong, partsOf, type FindWorkflow } from '../nodes/sub-workflow.ts';
import { digestOf, markOf, newFindings, type Identity } from './baseline.ts';
import { findingsByWorkflow } from './by-workflow.ts';
import type { Ignore } from './config.ts';
import type { Finding, LintResult, Stop } from './finding.ts';
import { frameOf } from './frame.ts';
import { SEVERITIES, type Context, type Preset, type Problem, type Rule, type Severity } from './rule.ts';
import { RULES } from './rules/index.generated.ts';
import { problemsIn } from './sub-workflows.ts';
import { keepingErrors } from './untrusted.ts';
import { verdictsOf, type Circumstances } from './verdicts.ts';

export interface LintOptions {
  /** `strict` unless given. */
  readonly preset?: Preset;
  /** Replaces the preset's severity, by rule id. */
  readonly rules?: Readonly<Record<string, Severity | 'off'>>;
  /** Whether a node may reach outside n8n. */
  readonly allows?: (node: WorkflowNode) => boolean;
  readonly ignores?: readonly Ignore[];
  /** Finds a workflow in another file, for a node that runs one by its id. */
  readonly findWorkflow?: FindWorkflow;
  /** What was found in such a workflow, when its own file was checked. */
  readonly foundIn?: Circumstances['foundIn'];
  /** The files that these options are from, for the verdict to name. */
  readonly configPath?: string;
  readonly baselinePath?: string;
  /** The findings that this file is known to have. */
  readonly baseline?: readonly Identity[];
  /** Gives each finding the `digest` that a baseline stores. */
  readonly withDigests?: boolean;
  /** Where some of these options may not hide an error: the options without them, and how to opt in. */
  readonly untrusted?: { readonly without: LintOptions; readonly advice: string };
}

/** Lints the bytes or text of one file. It does not throw: what it could not read is in `error`. */
export function lint(source: Uint8Array | string, options: LintOptions = {}): LintResult {
  return lintExport(readExport(source), options);
}

export function lintExport(read: Export, options: LintOptions = {}): LintResult {
  try {
    const hasWorkflows = linkAmong(workflowsIn(read), options.findWorkflow).length > 0;
    const result = hasWorkflows ? judge(read, options) : { workflows: 0, findings: [] };
    return read.fault ? { ...result, ...faultOf(read.fault, read) } : result;
  } catch (error) {
    if (error instanceof NestingError) return { workflows: 0, findings: [], error: error.message };
    if (error instanceof RangeError)
      return { workflows: 0, findings: [], error: 'it holds code that is nested too deeply to check' };
    throw error;
  }
}

/** Masks the secrets of a file that has been linted, and of the workflows in other files that it runs. */
export function maskWithCalled(read: Export): Mask {
  const own = new Set(workflowsIn(read));
  return maskWithOthers(
    read,
    [...new Set([...own].flatMap(partsOf))].filter((part) => !own.has(part)),
  );
}

function judge(read: Export, options: LintOptions): LintResult {
  const { untrusted, foundIn } = options;
  const mask = maskWithCalled(read);
  let checked = check(read, options, mask);
  if (untrusted) checked = keepingErrors(checked, check(read, untrusted.without, mask), untrusted.advice);
  const { preset, settingsOf, ...result } = checked;
  return { ...result, verdicts: verdictsOf(read, result.findings, { preset, mask, settingsOf, foundIn }) };
}

type Checked = LintResult & Pick<Circumstances, 'preset' | 'settingsOf'>;

function check(read: Export, options: LintOptions, mask: Mask): Checked {
  const workflows = workflowsIn(read).length;
  const changed: Changed[] = [];
  const ignored: Ignore[] = [];
  const placed: Placed[] = [];
  for (const document of read.documents) {
    const reported = runRules(document, options);
    for (const one of changedByConfig(document, reported, options)) changed.push(one);
    for (const { ignoredBy } of reported) if (ignoredBy) ignored.push(ignoredBy);
    for (const one of place(reported.filter(stands), document, read.text)) placed.push(one);
  }
  placed.sort((a, b) => a.span.start - b.span.start);
  const digestAt = (at: number): string | undefined => {
    const { node } = placed[at]!.reported.problem;
    return node && digestOf(node);
  };
  let found = toFindings(placed, read, workflows > 1, mask);
  if (options.withDigests) found = found.map((finding, at) => ({ ...finding, digest: digestAt(at) }));
  const findings = newFindings(found, options.baseline ?? [], digestAt);
  return {
    workflows,
    findings,
    ignored: ignored.length > 0 ? ignored : undefined,
    baselined: found.length - findings.length || undefined,
    preset: options.preset ?? 'strict',
    settingsOf: settingsFrom(options, changed, findingsByWorkflow(read, without(found, findings))),
  };
}

function without<T>(all: readonly T[], some: readonly T[]): T[] {
  const left = new Set(some);
  return all.filter((one) => !left.has(one));
}

/** A finding of the preset that a config hides, or reports with a milder severity. */
interface Changed {
  readonly workflow: Workflow | undefined;
  readonly is: 'hidden' | 'lowered';
}

/** A rule that is off reports nothing, and nor does one on an allowed node, so the preset is run by itself too. */
function changedByConfig(document: ExportDocument, reported: Reported[], options: LintOptions): Changed[] {
  const { preset, rules = {}, allows } = options;
  const changesRules = !!allows || Object.keys(rules).length > 0;
  if (!changesRules && reported.every(stands)) return [];
  const keyOf = ({ rule, base, problem }: Reported): string => JSON.stringify([rule.id, base, problem.path]);
  const byKey = groupBy(reported, keyOf);
  const ignored = reported.filter((one) => !stands(one));
  const changed = ignored.map(({ workflow }): Changed => ({ workflow, is: 'hidden' }));
  for (const usual of changesRules ? runRules(document, { preset }) : []) {
    const now = byKey.get(keyOf(usual))?.shift();
    if (!now) changed.push({ workflow: usual.workflow, is: 'hidden' });
    else if (stands(now) && milder(usual.severity, now.severity) !== usual.severity)
      changed.push({ workflow: usual.workflow, is: 'lowered' });
  }
  return changed;
}

function settingsFrom(
  { configPath, baselinePath }: LintOptions,
  changed: readonly Changed[],
  baselined: ReadonlyMap<Workflow | undefined, readonly Finding[]>,
): Circumstances['settingsOf'] {
  const byWorkflow = groupBy(changed, ({ workflow }) => workflow);
  return (workflow) => {
    const own = byWorkflow.get(workflow) ?? [];
    const lowered = own.filter(({ is }) => is === 'lowered').length;
    const known = baselined.get(workflow)?.length ?? 0;
    return {
      config:
        configPath || own.length > 0
          ? { path: configPath ?? null, hidden: own.length - lowered, lowered }
          : undefined,
      baseline: baselinePath || known > 0 ? { path: baselinePath ?? null, hidden: known } : undefined,
    };
  };
}

function faultOf(fault: Fault, read: Export): Partial<LintResult> {
  return {
    error: fault.cause,
    errorPosition: fault.offset === undefined ? undefined : positionsInFile(read)(fault.offset),
    notAWorkflow: (fault.kind === 'other' && !fault.mustBeReported) || undefined,
  };
}

/** A problem with the rule that found it. */
export interface Reported {
  readonly rule: Rule;
  readonly severity: Severity;
  readonly problem: Problem;
  /** Where the problem's paths start, in the document. */
  readonly base: JsonPath;
  /** Undefined only for a problem in a document that holds no workflow. */
  readonly workflow: Workflow | undefined;
  readonly workflowName?: string;
  readonly ignoredBy?: Ignore;
}

/** The problems that no ignore covers. Nothing here is masked yet, so none of it may be printed. */
export function findProblems(document: ExportDocument, options: LintOptions): Reported[] {
  return runRules(document, options).filter(stands);
}

function stands({ ignoredBy }: Reported): boolean {
  return !ignoredBy;
}

function runRules(document: ExportDocument, options: LintOptions): Reported[] {
  const { preset = 'strict', allows = () => false, ignores = [] } = options;
  const severityOf = (rule: Rule): Severity | 'off' => options.rules?.[rule.id] ?? rule.severity[preset];
  const isOn = (ruleId: string): boolean =>
    RULES.some((rule) => rule.id === ruleId && severityOf(rule) !== 'off');
  const context: Context = { preset, allows, isOn };
  const reported: Reported[] = [];
  const report = (rule: Rule, problem: Problem, base: JsonPath, owner?: Workflow): void => {
    const ignoredBy = ignores.find((ignore) => covers(ignore, rule, problem));
    const severity = milder(severityOf(rule) as Severity, problem.severity);
    const workflow = owner ?? document.workflows[0]?.workflow;
    reported.push({ rule, severity, problem, base, workflow, workflowName: owner?.name, ignoredBy });
  };
  const rules = RULES.filter((rule) => severityOf(rule) !== 'off');
  for (const { workflow, path } of document.workflows) {
    for (const rule of rules) {
      for (const problem of problemsIn(workflow, rule, context)) report(rule, problem, path, workflow);
    }
  }
  for (const rule of rules) {
    if (rule.checkWrapper)
      for (const problem of rule.checkWrapper(document, context)) report(rule, problem, []);
  }
  return reported;
}

function milder(severity: Severity, other = severity): Severity {
  return SEVERITIES.indexOf(other) > SEVERITIES.indexOf(severity) ? other : severity;
}

function covers({ rule, node }: Ignore, { id }: Rule, problem: Problem): boolean {
  return rule === id && (node === undefined || node === problem.node?.name);
}

interface Placed {
  readonly reported: Reported;
  readonly span: Span;
  readonly mark: string;
}

function place(all: readonly Reported[], { json, start }: ExportDocument, text: string): Placed[] {
  const locations = all.map(({ base, problem }) => ({
    path: base.concat(problem.path),
    span: problem.span,
  }));
  return locate(text, start, locations).map((span, at) => {
    const reported = all[at]!;
    return { reported, span, mark: markOf(reported.problem, valueAt(json, reported.base)) };
  });
}

function toFindings(placed: Placed[], read: Export, isOneOfSeveral: boolean, mask: Mask): Finding[] {
  if (placed.length === 0) return [];
  const positionAt = positionsInFile(read);
  const positionInText = positionsIn(read.text);
  return placed.map(({ reported: { rule, severity, problem, workflowName }, span, mark }) => {
    const { line, column } = positionAt(span.start);
    const frame = frameOf(read.text, span, read.encodedIn ? positionInText(span.start).column : column, mask);
    return {
      rule: rule.id,
      severity,
      message: mask(problem.message),
      fix: mask(problem.fix),
      node: problem.node?.name ? mask(problem.node.name) : null,
      workflow: isOneOfSeveral && workflowName ? mask(workflowName) : undefined,
      line,
      column,
      endColumn: column + frame.end - frame.start,
      frame,
      route: problem.route?.length ? toStops(problem.route, mask) : undefined,
      mark,
      fixable: problem.repair && !read.fault && !read.encodedIn ? true : undefined,
    };
  });
}

function toStops(route: readonly Connection[], mask: Mask): Stop[] {
  const stops = route.map(({ from, output }): Stop => {
    const branch = outputLabel(from, output);
    return { node: mask(from.name), output, branch: branch && mask(branch) };
  });
  return [...stops, { node: mask(route.at(-1)!.to.name) }];
}
