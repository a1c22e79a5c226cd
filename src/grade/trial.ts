// The run on prose twice, made again until it is known where the replies go and which record is meant.
import type { JsonObject } from '../common/json.ts';
import type { Workflow } from '../export/workflow.ts';
import { pinOf } from '../run/start.ts';
import type { Step } from '../run/types.ts';
import { exitRemarks } from './exit-check.ts';
import type { Outcome } from './outcome.ts';
import { personalRemarks } from './personal.ts';
import { fromFirstModel } from './places.ts';
import { rehearsalOf, type Effort, type Rehearse } from './rehearsal.ts';
import type { Remark } from './remarks.ts';
import { PROSE, PROSE_TWICE } from './replies.ts';
import { sourceIn, sourceOfRun, sourcesOf, stepsBeforeReply } from './source.ts';
import { withStandInFrom } from './stand-ins.ts';

export interface Trial {
  /** With the stand-ins that its runs have shown. */
  readonly workflow: Workflow;
  readonly rehearse: Rehearse;
  readonly prose: Outcome;
}

/** One in each model's place, or after it. */
const MOST_STAND_INS = 4;

/** `personal` is about every record, also those that the trial leaves out. */
export async function firstTrial(
  workflow: Workflow,
  effort: Effort,
): Promise<Trial & { personal: Remark[] }> {
  let trial = await trialOf(workflow, effort);
  for (let found = 0; found < MOST_STAND_INS && !showsExitCheck(trial); found++) {
    const better = withStandInFrom(trial.workflow, trial.prose);
    if (!better) break;
    trial = await trialOf(better, effort);
  }
  const pinned = workflow.nodes.map((node) => ({
    node: node.name,
    outputs: [pinOf(node)?.map(({ json }) => json) ?? []],
  }));
  const personal = personalRemarks([...stepsBeforeReply(trial.workflow, trial.prose.route), ...pinned]);
  const pins = pinsForOneRecord(trial);
  if (pins.length > 0) trial = await trialOf(trial.workflow, effort, Object.fromEntries(pins));
  return { ...trial, personal };
}

async function trialOf(workflow: Workflow, effort: Effort, pins?: JsonObject): Promise<Trial> {
  const rehearse = rehearsalOf(workflow, effort, pins);
  return { workflow, rehearse, prose: await rehearse(PROSE_TWICE, PROSE) };
}

function showsExitCheck({ workflow, prose }: Trial): boolean {
  return exitRemarks(prose, sourceOfRun(workflow, prose.route)).length === 0;
}

type Pin = [node: string, items: JsonObject[]];

/** The exit check is about one record, so a workflow that starts with several, in one node or in many, keeps its first. */
function pinsForOneRecord({ workflow, prose: { route, replies } }: Trial): Pin[] {
  const steps = stepsBeforeReply(workflow, route);
  const isInput = ({ node }: Step): boolean => !fromFirstModel(workflow).has(workflow.byName.get(node)!);
  const holdsSeveral = (step: Step): boolean => new Set(sourcesOf(step).map(({ id }) => id)).size > 1;
  const several = steps.find((step) => isInput(step) && holdsSeveral(step));
  const first = several?.outputs[0]?.[0];

  const used = new Set(steps.map(({ node }) => node));
  const firstId = sourceIn(steps)?.id;
  const bringsAnother = (step: Step): boolean =>
    isInput(step) && !used.has(step.node) && sourcesOf(step).some(({ id }) => id !== firstId);
  const later = replies.length > PROSE.length ? route.filter(bringsAnother) : [];
  const pins = later.map(({ node }): Pin => [node, []]);
  if (several && first) pins.push([several.node, [{ json: first }]]);
  return pins;
}
