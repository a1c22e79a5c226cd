// Gathers the grounds for the verdict on each workflow of a file.
import type { Mask } from '../analysis/secrets/mask.ts';
import { uncheckedIn, type Unchecked } from '../analysis/unchecked.ts';
import { workflowsIn, type Export } from '../export/read.ts';
import type { Workflow } from '../export/workflow.ts';
import { idsOf, linkedWorkflow, partsOf } from '../nodes/sub-workflow.ts';
import { findingsByWorkflow } from './by-workflow.ts';
import type { Finding } from './finding.ts';
import type { Preset } from './rule.ts';
import { tallyOf, verdictOn, type Grounds, type Tally, type Verdict } from './verdict.ts';

/** How a file was checked. */
export interface Circumstances {
  readonly preset: Preset;
  readonly mask: Mask;
  readonly settingsOf: (workflow: Workflow) => Pick<Grounds, 'config' | 'baseline'>;
  readonly foundIn?: (id: string) => readonly Tally[] | undefined;
}

/** A verdict names this many of the nearest called workflows with findings, and always one with an error if there is one. */
const MOST_CALLED = 20;

const UNREAD: Unchecked = { kind: 'unread', node: null, message: 'a part of the file could not be read' };

export function verdictsOf(read: Export, findings: readonly Finding[], how: Circumstances): Verdict[] {
  const { preset, mask, settingsOf, foundIn } = how;
  const byWorkflow = findingsByWorkflow(read, findings);
  const tallies = new Map(workflowsIn(read).map((one) => [one, tallyOf(byWorkflow.get(one) ?? [])]));
  const calledBy = (workflow: Workflow): Grounds['called'] => {
    const called: Grounds['called'][number][] = [];
    let hasError = false;
    for (const part of partsOf(workflow).slice(1)) {
      if (hasError && called.length >= MOST_CALLED) break;
      const id = idsOf(part.json).find((one) => linkedWorkflow(workflow, one) === part);
      // The findings of an inline workflow are already among those of the workflow that holds it.
      if (!id) continue;
      const found = (tallies.get(part) ?? foundIn?.(id) ?? []).filter(({ severity }) => severity !== 'info');
      hasError ||= found.some(({ severity }) => severity === 'error');
      if (found.length > 0 && (hasError || called.length < MOST_CALLED))
        called.push({ workflow: mask(part.name || id), found });
    }
    return called;
  };
  return [...tallies].map(([workflow, found]) =>
    verdictOn({
      workflow: workflow.name ? mask(workflow.name) : null,
      preset,
      found,
      called: calledBy(workflow),
      unchecked: [...uncheckedIn(workflow), ...(read.fault ? [UNREAD] : [])].map(
        ({ kind, node, message }) => ({
          kind,
          node: node && mask(node),
          message: mask(message),
        }),
      ),
      ...settingsOf(workflow),
    }),
  );
}
