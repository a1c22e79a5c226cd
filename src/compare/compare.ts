import type { Mask } from '../analysis/secrets/mask.ts';
import { anyMask, masked } from '../analysis/secrets/masked.ts';
import { UserError } from '../common/user-error.ts';
import { workflowsIn, type Export } from '../export/read.ts';
import { toWorkflow, type Workflow } from '../export/workflow.ts';
import { findingsByWorkflow } from '../lint/by-workflow.ts';
import type { Finding } from '../lint/finding.ts';
import { lintExport, maskWithCalled, type LintOptions } from '../lint/lint.ts';
import type { Verdict } from '../lint/verdict.ts';
import { changesOf } from './changes.ts';
import type { Comparison } from './comparison.ts';
import { concernsOf } from './concerns.ts';
import { currentNames, matchNodes, type Matching } from './match.ts';
import { pairUp } from './pair-up.ts';

/** A comparison, with what it takes to draw it. Only `comparison` is safe to print. */
export interface Compared {
  readonly comparison: Comparison;
  readonly matching: Matching;
  readonly mask: Mask;
}

/** Stands for a file that was added or deleted. */
export const NO_EXPORT: Export = { text: '', documents: [] };

/** Compares two files, workflow by workflow. Two files with one workflow each give exactly one comparison. */
export function compare(before: Export, after: Export, options: LintOptions = {}): Compared[] {
  const [oldResult, newResult] = [resultsIn(before, 'old', options), resultsIn(after, 'new', options)];
  const mask = anyMask([maskWithCalled(before), maskWithCalled(after)]);
  const pairs = workflowPairs(workflowsIn(before), workflowsIn(after));
  return pairs.map(([old, current]) => {
    const matching = matchNodes(old, current);
    const comparison = {
      workflow: pairs.length > 1 ? mask(current.name ?? old.name ?? '') : undefined,
      verdict: masked(newResult(current).verdict, mask),
      concerns: concernsOf(matching).map((concern) => ({
        ...concern,
        node: concern.node && mask(concern.node),
        message: mask(concern.message),
      })),
      ...findingChanges(oldResult(old).findings, newResult(current).findings, matching, mask),
      changes: changesOf(matching, mask),
    };
    return { comparison, matching, mask };
  });
}

function workflowPairs(olds: Workflow[], news: Workflow[]): [Workflow, Workflow][] {
  const { successors, predecessors } = pairUp(olds, news, [
    { key: ({ json }) => (json.id ? [json.id] : undefined) },
    { key: ({ name }) => [name], inOrder: true },
    { key: () => (olds.length === 1 && news.length === 1 ? [] : undefined) },
  ]);
  return [
    ...news.map((workflow): [Workflow, Workflow] => [predecessors.get(workflow) ?? toWorkflow({}), workflow]),
    ...olds.filter((old) => !successors.has(old)).map((old): [Workflow, Workflow] => [old, toWorkflow({})]),
  ];
}

function resultsIn(
  read: Export,
  side: string,
  options: LintOptions,
): (workflow: Workflow) => { findings: readonly Finding[]; verdict?: Verdict } {
  const { findings, verdicts, error } = lintExport(read, options);
  if (error) throw new UserError(`cannot read the ${side} file: ${error}`);
  const byWorkflow = findingsByWorkflow(read, findings);
  const verdictOf = new Map(workflowsIn(read).map((workflow, at) => [workflow, verdicts?.[at]]));
  return (workflow) => ({ findings: byWorkflow.get(workflow) ?? [], verdict: verdictOf.get(workflow) });
}

/** A finding is the same one while its rule and its node are, even if a rename has changed its words. */
function findingChanges(
  olds: readonly Finding[],
  news: readonly Finding[],
  matching: Matching,
  mask: Mask,
): Pick<Comparison, 'newFindings' | 'clearedFindings'> {
  const names = currentNames(matching, mask);
  const renamed = (name: string): string => names.get(name) ?? name;
  const after = news.map((finding) => maskedFinding(finding, mask));
  const before = olds
    .map((finding) => maskedFinding(finding, mask))
    .map((finding) => ({
      ...finding,
      node: finding.node && renamed(finding.node),
      route: finding.route?.map((stop) => ({ ...stop, node: renamed(stop.node) })),
    }));
  const { successors, predecessors } = pairUp<Finding>(before, after, [
    { key: ({ rule, node, message }) => [rule, node, message], inOrder: true },
    { key: ({ rule, node }) => [rule, node], inOrder: true },
    // A loop is reported at whichever of its nodes comes first in the file.
    {
      key: ({ rule, route }) => route && [rule, ...new Set(route.map(({ node }) => node).sort())],
      inOrder: true,
    },
  ]);
  return {
    newFindings: after.filter((finding) => !predecessors.has(finding)),
    clearedFindings: before.filter((finding) => !successors.has(finding)),
  };
}

/** Lint masks the secrets of a finding's own file. A value may be known for a secret only from the other. */
function maskedFinding(finding: Finding, mask: Mask): Finding {
  const { message, fix, node, workflow, frame, route } = finding;
  return {
    ...finding,
    message: mask(message),
    fix: mask(fix),
    node: node && mask(node),
    workflow: workflow && mask(workflow),
    frame: { ...frame, text: mask(frame.text) },
    route: route?.map((stop) => ({
      ...stop,
      node: mask(stop.node),
      branch: stop.branch && mask(stop.branch),
    })),
  };
}
