import { maskWithOthers, type Mask } from '../analysis/secrets/mask.ts';
import { NestingError, valueAt } from '../common/json.ts';
import { locate, positionsIn, positionsInFile } from '../export/locate.ts';
import type { Span } from '../export/location.ts';
import { readExport, workflowsIn, type Export, type ExportDocument, type Fault } from '../export/read.ts';
import type { Connection } from '../export/workflow.ts';
import { outputLabel } from '../nodes/ports.ts';
import { linkAmong, partsOfAll, type FindWorkflow } from '../nodes/sub-workflow.ts';
import { digestOf, markOf, newFindings, type Identity } from './baseline.ts';
import { findingsByWorkflow } from './by-workflow.ts';
import type { Ignore } from './config.ts';
import type { Finding, LintResult, Stop } from './finding.ts';
import { frameOf } from './frame.ts';
import { verdictsOf, type Circumstances } from './grounds.ts';
import { changedByConfig, settingsFrom, type Changed } from './hidden.ts';
import { runRules, stands, type Reported, type RuleOptions } from './problems.ts';
import { keepingErrors } from './untrusted.ts';

export interface LintOptions extends RuleOptions {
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
    partsOfAll(own).filter((part) => !own.has(part)),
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

function faultOf(fault: Fault, read: Export): Partial<LintResult> {
  return {
    error: fault.cause,
    errorPosition: fault.offset === undefined ? undefined : positionsInFile(read)(fault.offset),
    notAWorkflow: (fault.kind === 'other' && !fault.mustBeReported) || undefined,
  };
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
