import { outputLabel } from '../workflow/catalog/ports.ts';
import { locate, positionsIn } from '../workflow/export/locate.ts';
import { readExport, workflowsIn, type Export, type ExportDocument } from '../workflow/export/read.ts';
import { NestingError, type JsonPath } from '../workflow/json.ts';
import type { Span } from '../workflow/script/script.ts';
import { maskFor, type Mask } from '../workflow/secrets/mask.ts';
import type { Connection, WorkflowNode } from '../workflow/workflow.ts';
import type { Finding, LintResult, Stop } from './finding.ts';
import { frameOf } from './frame.ts';
import type { Context, Preset, Problem, Rule, Severity } from './rule.ts';
import { RULES } from './rules/index.generated.ts';

export interface LintOptions {
  /** `strict` unless given. */
  readonly preset?: Preset;
  /** Replaces the preset's severity, by rule id. */
  readonly rules?: Readonly<Record<string, Severity | 'off'>>;
  readonly allows?: (node: WorkflowNode) => boolean;
}

/** Lints the bytes or text of one file. It does not throw: what it could not read is in `error`. */
export function lint(source: Uint8Array | string, options: LintOptions = {}): LintResult {
  return lintExport(readExport(source), options);
}

export function lintExport(read: Export, options: LintOptions = {}): LintResult {
  const { text, fault } = read;
  const workflows = workflowsIn(read).length;
  let findings: Finding[];
  try {
    findings = workflows > 0 ? toFindings(read, options) : [];
  } catch (error) {
    if (error instanceof NestingError) return { workflows: 0, findings: [], error: error.message };
    if (error instanceof RangeError)
      return { workflows: 0, findings: [], error: 'it holds code that is nested too deeply to check' };
    throw error;
  }
  if (!fault) return { workflows, findings };
  return {
    workflows,
    findings,
    error: fault.cause,
    errorPosition: fault.offset === undefined ? undefined : positionsIn(text)(fault.offset),
    notAWorkflow: fault.kind === 'other' || undefined,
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
}

/** Runs the rules. Nothing here is masked yet, so none of it may be printed. */
export function findProblems(document: ExportDocument, options: LintOptions): Reported[] {
  const { preset = 'strict', allows = () => false } = options;
  const context: Context = { preset, allows };
  const reported: Reported[] = [];
  for (const rule of RULES) {
    const severity = options.rules?.[rule.id] ?? rule.severity[preset];
    if (severity === 'off') continue;
    for (const { workflow, path } of document.workflows) {
      for (const problem of rule.check(workflow, context)) {
        reported.push({ rule, severity, problem, base: path, workflowName: workflow.name });
      }
    }
    for (const problem of rule.checkWrapper?.(document) ?? [])
      reported.push({ rule, severity, problem, base: [] });
  }
  return reported;
}

function toFindings(read: Export, options: LintOptions): Finding[] {
  const { text, documents } = read;
  const placed = documents.flatMap((document): { reported: Reported; span: Span }[] => {
    const all = findProblems(document, options);
    const locations = all.map(({ base, problem }) => ({
      path: [...base, ...problem.path],
      span: problem.span,
    }));
    return locate(text, document.start, locations).map((span, at) => ({ reported: all[at]!, span }));
  });
  if (placed.length === 0) return [];

  const mask = maskFor(read);
  const positionAt = positionsIn(text);
  const isOneOfSeveral = workflowsIn(read).length > 1;
  return placed
    .sort((a, b) => a.span.start - b.span.start)
    .map(({ reported: { rule, severity, problem, workflowName }, span }) => {
      const { line, column } = positionAt(span.start);
      const frame = frameOf(text, span, column, mask);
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
