import { maskFor, type Mask } from '../analysis/secrets/mask.ts';
import { NestingError, valueAt, type JsonPath } from '../common/json.ts';
import { locate, positionsIn, positionsInFile } from '../export/locate.ts';
import type { Span } from '../export/location.ts';
import { readExport, workflowsIn, type Export, type ExportDocument, type Fault } from '../export/read.ts';
import type { Connection, WorkflowNode } from '../export/workflow.ts';
import { outputLabel } from '../nodes/ports.ts';
import { linkAmong, type FindWorkflow } from '../nodes/sub-workflow.ts';
import { digestOf, markOf, newFindings, type Identity } from './baseline.ts';
import type { Ignore } from './config.ts';
import type { Finding, LintResult, Stop } from './finding.ts';
import { frameOf } from './frame.ts';
import { SEVERITIES, type Context, type Preset, type Problem, type Rule, type Severity } from './rule.ts';
import { RULES } from './rules/index.generated.ts';
import { problemsIn } from './sub-workflows.ts';
import { keepingErrors } from './untrusted.ts';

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
    const { untrusted } = options;
    let result = check(read, options);
    if (untrusted) result = keepingErrors(result, check(read, untrusted.without), untrusted.advice);
    return read.fault ? { ...result, ...faultOf(read.fault, read) } : result;
  } catch (error) {
    if (error instanceof NestingError) return { workflows: 0, findings: [], error: error.message };
    if (error instanceof RangeError)
      return { workflows: 0, findings: [], error: 'it holds code that is nested too deeply to check' };
    throw error;
  }
}

function check(read: Export, options: LintOptions): LintResult {
  const workflows = linkAmong(workflowsIn(read), options.findWorkflow).length;
  if (workflows === 0) return { workflows, findings: [] };
  const ignored: Ignore[] = [];
  const placed: Placed[] = [];
  for (const document of read.documents) {
    const reported = runRules(document, options);
    for (const { ignoredBy } of reported) if (ignoredBy) ignored.push(ignoredBy);
    for (const one of place(reported.filter(stands), document, read.text)) placed.push(one);
  }
  placed.sort((a, b) => a.span.start - b.span.start);
  const digestAt = (at: number): string | undefined => {
    const { node } = placed[at]!.reported.problem;
    return node && digestOf(node);
  };
  let found = toFindings(placed, read, workflows > 1);
  if (options.withDigests) found = found.map((finding, at) => ({ ...finding, digest: digestAt(at) }));
  const findings = newFindings(found, options.baseline ?? [], digestAt);
  return {
    workflows,
    findings,
    ignored: ignored.length > 0 ? ignored : undefined,
    baselined: found.length - findings.length || undefined,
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
  const report = (rule: Rule, problem: Problem, base: JsonPath, workflowName?: string): void => {
    const ignoredBy = ignores.find((ignore) => covers(ignore, rule, problem));
    const severity = milder(severityOf(rule) as Severity, problem.severity);
    reported.push({ rule, severity, problem, base, workflowName, ignoredBy });
  };
  const rules = RULES.filter((rule) => severityOf(rule) !== 'off');
  for (const { workflow, path } of document.workflows) {
    for (const rule of rules) {
      for (const problem of problemsIn(workflow, rule, context)) report(rule, problem, path, workflow.name);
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

function toFindings(placed: Placed[], read: Export, isOneOfSeveral: boolean): Finding[] {
  if (placed.length === 0) return [];
  const mask = maskFor(read);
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
