import { pinOf, triggerOf } from '../run/start.ts';
import type { Step } from '../run/types.ts';
import type { JsonObject } from '../workflow/json.ts';
import type { Workflow } from '../workflow/workflow.ts';
import {
  badRemarks,
  candidateTableOf,
  typedReasonRemarks,
  validRemarks,
  validRuns,
} from './contract-check.ts';
import { departuresOf } from './departures.ts';
import { cutShort, exitRemarks, reviewTableOf } from './exit-check.ts';
import { gateRemarks } from './gate.ts';
import type { Outcome } from './outcome.ts';
import { ownContractOf } from './own-contract.ts';
import { personalRemarks } from './personal.ts';
import { fromFirstModel, placesOf, typedFieldsOf } from './places.ts';
import {
  needsGuessedInput,
  OutOfTime,
  rehearsalOf,
  SECONDS_PER_STUDENT,
  type Effort,
  type Rehearse,
} from './rehearsal.ts';
import { levelOf, type Remark } from './remarks.ts';
import { PROSE } from './replies.ts';
import { sourceIn, sourcesOf, stepsBeforeReply, type Source } from './source.ts';
import { withStandInFrom } from './stand-ins.ts';

/** Nothing in it is masked yet. */
export interface Judgement {
  readonly workflow: Workflow;
  readonly remarks: readonly Remark[];
  /** The run on prose twice, if there was one. */
  readonly prose?: Outcome;
}

const PROSE_TWICE = 'prose on both attempts';

export async function judge(workflow: Workflow, effort: Effort): Promise<Judgement> {
  const seen = [...gateRemarks(workflow), ...departuresOf(workflow)];
  if (!triggerOf(workflow))
    return {
      workflow,
      remarks: [...seen, { topic: 'cannot-run', message: 'the workflow has no trigger to start from' }],
    };
  try {
    const { workflow: understood, rehearse, prose, personal } = await firstRun(workflow, effort);
    const shown = await behaviourOf(understood, rehearse, prose);
    const news = shown.filter((remark) => !seen.some((earlier) => explains(earlier, remark)));
    return { workflow, prose, remarks: [...seen, ...personal, ...news] };
  } catch (error) {
    if (!(error instanceof OutOfTime)) throw error;
    return {
      workflow,
      remarks: [
        ...seen,
        { topic: 'over-limit', message: `its runs took over ${SECONDS_PER_STUDENT} s in all` },
      ],
    };
  }
}

/** What a rule has said of a loop or a node, a run need not say again. */
function explains(earlier: Remark, { topic, node }: Remark): boolean {
  if (topic === 'endless-run') return earlier.topic === 'model-loop';
  return topic === 'cannot-run' && earlier.node === node && levelOf(earlier) !== 'note';
}

interface Trial {
  /** With the stand-ins that its runs have shown. */
  readonly workflow: Workflow;
  readonly rehearse: Rehearse;
  readonly prose: Outcome;
}

async function trialOf(workflow: Workflow, effort: Effort, pins?: JsonObject): Promise<Trial> {
  const rehearse = rehearsalOf(workflow, effort, pins);
  return { workflow, rehearse, prose: await rehearse(PROSE_TWICE, PROSE) };
}

/** One in each model's place, or after it. */
const MOST_STAND_INS = 4;

async function firstRun(workflow: Workflow, effort: Effort): Promise<Trial & { personal: Remark[] }> {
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

function showsExitCheck({ workflow, prose }: Trial): boolean {
  return exitRemarks(prose, sourceIn(stepsBeforeReply(workflow, prose.route))).length === 0;
}

/** The exit check is about one record, so a workflow that starts with several, in one node or in many, keeps its first. */
function pinsForOneRecord({ workflow, prose: { route, replies } }: Trial): [string, JsonObject[]][] {
  const steps = stepsBeforeReply(workflow, route);
  const isInput = ({ node }: Step): boolean => !fromFirstModel(workflow).has(workflow.byName.get(node)!);
  const several = steps.find(
    (step) => isInput(step) && new Set(sourcesOf(step).map(({ id }) => id)).size > 1,
  );
  const first = several?.outputs[0]?.[0];

  const used = new Set(steps.map(({ node }) => node));
  const firstId = sourceIn(steps)?.id;
  const bringsAnother = (step: Step): boolean =>
    isInput(step) && !used.has(step.node) && sourcesOf(step).some(({ id }) => id !== firstId);
  const later = replies.length > PROSE.length ? route.filter(bringsAnother) : [];
  const pins = later.map(({ node }): [string, JsonObject[]] => [node, []]);
  if (several && first) pins.push([several.node, [{ json: first }]]);
  return pins;
}

/** Thrown out of a series of runs, since the later ones would end the same way. */
class CutShort extends Error {
  readonly remark: Remark;

  constructor(remark: Remark) {
    super(remark.message);
    this.remark = remark;
  }
}

async function behaviourOf(workflow: Workflow, rehearse: Rehearse, prose: Outcome): Promise<Remark[]> {
  const ending = cutShort(prose);
  if (ending) return [ending];
  const source = sourceIn(stepsBeforeReply(workflow, prose.route));
  const toTheEnd: Rehearse = async (given, replies) => {
    const outcome = await rehearse(given, replies);
    const remark = cutShort(outcome);
    if (remark) throw new CutShort(remark);
    return outcome;
  };
  const remarks = source
    ? await contractRemarks(workflow, toTheEnd, prose, source).catch((error: unknown) => {
        if (!(error instanceof CutShort)) throw error;
        return [...exitRemarks(prose, source), error.remark];
      })
    : exitRemarks(prose, source);
  return withDoubts(workflow, prose, remarks);
}

async function contractRemarks(
  workflow: Workflow,
  rehearse: Rehearse,
  prose: Outcome,
  source: Source,
): Promise<Remark[]> {
  const valid = await validRuns(rehearse, source);
  const review = reviewTableOf(prose, source);
  const queues = { review, candidate: candidateTableOf(valid, source, review) };
  const exit = exitRemarks(prose, source, queues.candidate);
  // Notes on a route that is broken would only be its echoes.
  if (exit.length > 0) return exit;
  return [
    ...(await typedReasonRemarks(workflow, rehearse, prose, source, queues)),
    ...validRemarks(valid, source, queues),
    ...(await badRemarks(workflow, rehearse, source, queues)),
  ];
}

/** A failure that may come from how we ran the workflow is an instructor's to judge. */
function withDoubts(workflow: Workflow, prose: Outcome, remarks: readonly Remark[]): Remark[] {
  return remarks.map((remark) => {
    const doubt =
      levelOf(remark) === 'fail' && remark.topic !== 'endless-run' && doubtAbout(remark, workflow, prose);
    return doubt ? { ...remark, topic: 'cannot-run', message: `${remark.message}, but ${doubt}` } : remark;
  });
}

function doubtAbout({ topic }: Remark, workflow: Workflow, prose: Outcome): string | undefined {
  const steps = stepsBeforeReply(workflow, prose.route);
  const source = sourceIn(steps);
  if (needsGuessedInput(workflow) && !sourceIn(steps.slice(1)))
    return 'its input comes from a trigger that has no pinned data';
  const ownContract = topic === 'valid-to-review' && source && ownContractOf(workflow, source);
  if (ownContract) return ownContract;
  for (const [node, { field }] of placesOf(workflow)) {
    const typed = typedFieldsOf(node);
    const reply = typed.find(([name]) => name === field)?.[1];
    if (typed.filter(([, value]) => value === reply).length > 1)
      return `"${node.name}" has a reply typed into several fields, and flowlatch can replace only one`;
  }
  return undefined;
}
