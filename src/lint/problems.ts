// Runs the rules on a document.
import type { JsonPath } from '../common/json.ts';
import type { ExportDocument } from '../export/read.ts';
import type { Workflow, WorkflowNode } from '../export/workflow.ts';
import type { Ignore } from './config.ts';
import { SEVERITIES, type Context, type Preset, type Problem, type Rule, type Severity } from './rule.ts';
import { RULES } from './rules/index.generated.ts';
import { problemsIn } from './sub-workflows.ts';

export interface RuleOptions {
  /** `strict` unless given. */
  readonly preset?: Preset;
  /** Replaces the preset's severity, by rule id. */
  readonly rules?: Readonly<Record<string, Severity | 'off'>>;
  /** Whether a node may reach outside n8n. */
  readonly allows?: (node: WorkflowNode) => boolean;
  readonly ignores?: readonly Ignore[];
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
export function findProblems(document: ExportDocument, options: RuleOptions): Reported[] {
  return runRules(document, options).filter(stands);
}

export function stands({ ignoredBy }: Reported): boolean {
  return !ignoredBy;
}

export function runRules(document: ExportDocument, options: RuleOptions): Reported[] {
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

export function milder(severity: Severity, other = severity): Severity {
  return SEVERITIES.indexOf(other) > SEVERITIES.indexOf(severity) ? other : severity;
}

function covers({ rule, node }: Ignore, { id }: Rule, problem: Problem): boolean {
  return rule === id && (node === undefined || node === problem.node?.name);
}
