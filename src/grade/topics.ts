// What grading can say under any rubric, besides the rubric's own checks.
import type { Level, ShownRun } from './result.ts';
import type { Criterion } from './rubric/rubric.ts';

/** A reason before its title is added and its secrets are masked. */
export interface Remark {
  readonly topic: string;
  /** Left out, they are the topic's. */
  readonly level?: Level;
  readonly fix?: string;
  readonly message: string;
  readonly node?: string;
  readonly file?: string;
  readonly run?: ShownRun;
}

const DOWNLOAD = 'open the ... menu of the workflow in n8n, choose Download, and hand in that file';

const TOPICS: Readonly<Record<string, readonly [Level, title: string, feedback: string]>> = {
  'endless-run': [
    'fail',
    'The run never ends',
    'Look for a connection that leads back to an earlier node, or a loop in code that has no way out.',
  ],
  'nothing-to-run': ['review', 'No workflow could be read', `To hand in a workflow, ${DOWNLOAD} as it is.`],
  'only-pictures': [
    'review',
    'Only pictures were handed in',
    `An instructor will look at them. For a result at once, ${DOWNLOAD} too.`,
  ],
  'over-limit': ['review', 'The upload is over a limit', 'Hand in only what the exercise asks for.'],
  'cannot-run': [
    'review',
    'flowlatch cannot run all of it',
    'This need not be a mistake. Hand in any workflow that it calls, or an instructor will run it in n8n.',
  ],
  'real-record': [
    'review',
    'The record may be about a real person',
    'Use an invented record. If yours is invented, tell your instructor.',
  ],
  'possible-secret': [
    'review',
    'Another file may hold a secret',
    'If it is a real key, revoke it with its provider, and hand in again without it.',
  ],
  'trace-shows-no-check': [
    'review',
    'No trace shows the test',
    'Execute the whole workflow as the exercise asks, and hand in that execution, or the workflow itself.',
  ],
  'several-students': [
    'review',
    'The folder may hold the work of several students',
    'Hand in one workflow. If the folder is a group, give it to flowlatch grade as a path of its own.',
  ],
  'several-workflows': [
    'review',
    'One workflow passes and another does not',
    'Hand in only the one that you mean.',
  ],
};

export const TRACE_ADVICE = 'An execution of the test that the exercise asks for can settle it too.';

export function criterionOf(criteria: readonly Criterion[], topic: string): Criterion {
  const own = criteria.find(({ id }) => id === topic);
  if (own) return own;
  const [level, title, feedback] = TOPICS[topic]!;
  return { id: topic, level, title, feedback };
}
