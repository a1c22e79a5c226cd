import type { Workflow } from '../export/workflow.ts';
import { triggerOf } from '../run/start.ts';
import {
  badRemarks,
  candidateTableOf,
  typedReasonRemarks,
  validRemarks,
  validRuns,
} from './contract-check.ts';
import { departuresOf } from './departures.ts';
import { withDoubts } from './doubts.ts';
import { cutShort, exitRemarks, reviewTableOf } from './exit-check.ts';
import { gateRemarks } from './gate.ts';
import type { Outcome } from './outcome.ts';
import { OutOfTime, type Effort, type Rehearse } from './rehearsal.ts';
import { levelOf, type Remark } from './remarks.ts';
import { sourceOfRun, type Source } from './source.ts';
import { firstTrial, type Trial } from './trial.ts';

/** Nothing in it is masked yet. */
export interface Judgement {
  readonly workflow: Workflow;
  readonly remarks: readonly Remark[];
  /** The run on prose twice, if there was one. */
  readonly prose?: Outcome;
}

export async function judge(workflow: Workflow, effort: Effort): Promise<Judgement> {
  const seen = [...gateRemarks(workflow), ...departuresOf(workflow)];
  const unjudged = (remark: Remark): Judgement => ({ workflow, remarks: [...seen, remark] });
  if (!triggerOf(workflow))
    return unjudged({ topic: 'cannot-run', message: 'the workflow has no trigger to start from' });
  try {
    const { personal, ...trial } = await firstTrial(workflow, effort);
    const shown = await behaviourOf(trial);
    const news = shown.filter((remark) => !seen.some((earlier) => explains(earlier, remark)));
    return { workflow, prose: trial.prose, remarks: [...seen, ...personal, ...news] };
  } catch (error) {
    if (!(error instanceof OutOfTime)) throw error;
    return unjudged({ topic: 'over-limit', message: error.message });
  }
}

/** What a rule has said of a loop or a node, a run need not say again. */
function explains(earlier: Remark, { topic, node }: Remark): boolean {
  if (topic === 'endless-run') return earlier.topic === 'model-loop';
  return topic === 'cannot-run' && earlier.node === node && levelOf(earlier) !== 'note';
}

/** Thrown out of a series of runs, since the later ones would end the same way. */
class CutShort extends Error {
  readonly remark: Remark;

  constructor(remark: Remark) {
    super(remark.message);
    this.remark = remark;
  }
}

function toTheEnd(rehearse: Rehearse): Rehearse {
  return async (given, replies) => {
    const outcome = await rehearse(given, replies);
    const remark = cutShort(outcome);
    if (remark) throw new CutShort(remark);
    return outcome;
  };
}

async function behaviourOf(trial: Trial): Promise<Remark[]> {
  const { workflow, prose } = trial;
  const ending = cutShort(prose);
  if (ending) return [ending];
  const source = sourceOfRun(workflow, prose.route);
  try {
    return withDoubts(trial, source ? await contractRemarks(trial, source) : exitRemarks(prose, source));
  } catch (error) {
    if (!(error instanceof CutShort)) throw error;
    return withDoubts(trial, [...exitRemarks(prose, source), error.remark]);
  }
}

async function contractRemarks(trial: Trial, source: Source): Promise<Remark[]> {
  const { workflow, prose } = trial;
  const rehearse = toTheEnd(trial.rehearse);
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
