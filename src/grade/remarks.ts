import type { Outcome } from './outcome.ts';
import type { Level, Verdict } from './result.ts';

export interface Topic {
  readonly level: Level;
  readonly title: string;
  /** The part of the lesson to read again. */
  readonly revisit: string;
  readonly advice: string;
}

const topic = (level: Level, title: string, revisit: string, advice: string): Topic => ({
  level,
  title,
  revisit,
  advice,
});

/** Everything that grading can say about a submission, gravest first. */
export const TOPICS = {
  'leaked-credential': topic(
    'fail',
    'A secret is in the upload',
    'section 4, and section 9',
    'Revoke it with its provider, keep the new one in an n8n credential, and export again.',
  ),
  'external-action': topic(
    'fail',
    'Something can act outside n8n',
    'section 5, and section 9',
    'Delete the node or the code that reaches out. Both routes end in a Data Table.',
  ),
  'model-loop': topic(
    'fail',
    'The retry is a loop',
    'section 6, step 7',
    'Delete the connection that leads back, and retry once in a second model node.',
  ),
  'auto-mapping': topic(
    'fail',
    'Columns are mapped automatically',
    'section 6, the paragraph after step 10',
    'Map each column by hand, and turn off Include Other Input Fields in the node before the write.',
  ),
  'endless-run': topic(
    'fail',
    'The run never ends',
    'section 7, "The retry becomes a loop"',
    'Look for a connection that leads back to an earlier node, or a loop in code that has no way out.',
  ),
  'run-stops': topic(
    'fail',
    'The run stops with an error',
    'section 6, steps 2 to 10',
    'Pin a sentence of prose on both model nodes, execute the workflow, and open the node that turns red. If a model node stops at prose, remove the JSON format from the options of its chat model.',
  ),
  'needs-a-person': topic(
    'fail',
    'The run waits for a person',
    'section 9',
    'Take out the node that waits. The row in the review table is how a person is asked.',
  ),
  'attempt-count': topic(
    'fail',
    'There are not exactly two attempts',
    'section 6, steps 7 to 10',
    'Lead the first failure to a second model node, and the second failure to the review table.',
  ),
  'prose-accepted': topic(
    'fail',
    'Prose reaches the candidate table',
    'section 6, steps 5, 6 and 10',
    'Check that each If node tests the result of the validator, and that only its true output leads to the candidate row.',
  ),
  'no-review-row': topic(
    'fail',
    'Two failures do not give one review row',
    'section 6, step 10',
    'Connect the false output of the second If node, and nothing else, to the review row and its write.',
  ),
  'wrong-review-row': topic(
    'fail',
    'The review row is incomplete',
    'section 6, steps 3, 8 and 10',
    'Follow the value from node to node. Check the spelling of each field, and that it is set to Expression and not Fixed.',
  ),
  'valid-to-review': topic(
    'fail',
    'A valid reply goes to review',
    'section 6, steps 3 to 6 and 9',
    'Check that the validator parses the reply that the model gave, and that a true result leads only to the candidate row.',
  ),

  'nothing-to-run': topic(
    'review',
    'No workflow could be read',
    'section 9',
    'In n8n, open the ... menu of the workflow, choose Download, and hand in that file as it is.',
  ),
  'only-pictures': topic(
    'review',
    'Only pictures were handed in',
    'section 9',
    'An instructor will look at them. For a result at once, open the ... menu of the workflow in n8n, choose Download, and hand in that file too.',
  ),
  'over-limit': topic(
    'review',
    'The upload is over a limit',
    'section 9',
    'Hand in only the workflow, and an execution if you have one.',
  ),
  'cannot-run': topic(
    'review',
    'flowlatch cannot run all of it',
    'section 6, steps 1 to 10',
    'This need not be a mistake. An instructor will run the workflow in n8n.',
  ),
  'real-record': topic(
    'review',
    'The source text may be about a real person',
    'section 4',
    'Use one of the two synthetic records of section 6. If yours is invented, tell your instructor.',
  ),
  'possible-secret': topic(
    'review',
    'Another file may hold a secret',
    'section 4',
    'If it is a real key, revoke it with its provider, and hand in again without it.',
  ),
  'trace-shows-no-check': topic(
    'review',
    'No trace shows the exit check',
    'section 8, minutes 48–56',
    'Pin prose on both model nodes, execute the whole workflow, and hand in that execution.',
  ),
  'several-students': topic(
    'review',
    'The folder may hold the work of several students',
    'section 9',
    'Hand in one workflow. If the folder is a group, give it to flowlatch grade as a path of its own.',
  ),
  'several-workflows': topic(
    'review',
    'One workflow passes and another does not',
    'section 9',
    'Hand in only the one that you mean.',
  ),

  'bad-reply-accepted': topic(
    'note',
    'A bad reply gets through',
    'section 6, the validator',
    'Parse the whole reply as it is, and make the same checks after both attempts.',
  ),
  'no-candidate-row': topic(
    'note',
    'A valid reply gives no candidate row',
    'section 6, steps 6 and 10',
    'Connect the true output of both If nodes to the candidate row and its write.',
  ),
  'wrong-candidate-row': topic(
    'note',
    'The candidate row is wrong',
    'section 6, the paragraph after step 10',
    'Compare the fields of the candidate row, and the columns of its write, with those of the lesson.',
  ),
  'hidden-model-calls': topic(
    'note',
    'An item can cost extra model calls',
    'section 5',
    'Turn the setting off. The second model node is the only retry, and only a failed check leads to it.',
  ),
  'memory-or-tools': topic(
    'note',
    'A model has memory or tools',
    'section 6, step 2',
    'Delete that sub-node.',
  ),
  'active-workflow': topic(
    'note',
    'The workflow is active',
    'section 4',
    'Deactivate or unpublish it, and export again.',
  ),
  'live-trigger': topic(
    'note',
    'A trigger is not manual',
    'section 6, step 1',
    'Start the workflow from a Manual Trigger only.',
  ),
} satisfies Record<string, Topic>;

export type TopicId = keyof typeof TOPICS;

export interface Remark {
  readonly topic: TopicId;
  /** What happened, naming nodes as the editor does. */
  readonly message: string;
  readonly node?: string;
  /** The run that shows it. */
  readonly outcome?: Outcome;
}

export function levelOf({ topic }: Pick<Remark, 'topic'>): Level {
  return TOPICS[topic].level;
}

const RANKS = Object.keys(TOPICS);

export function gravestFirst(a: Pick<Remark, 'topic'>, b: Pick<Remark, 'topic'>): number {
  return RANKS.indexOf(a.topic) - RANKS.indexOf(b.topic);
}

export function verdictOf(remarks: readonly Remark[], strict = false): Verdict {
  const levels = new Set(remarks.map(levelOf));
  if (levels.has('fail') || (strict && levels.has('note'))) return 'fail';
  return levels.has('review') ? 'review' : 'pass';
}

const LONGEST_QUOTE = 80;

/** A value from a student's run, short enough for a sentence. */
export function quoted(value: unknown): string {
  if (value == null || value === '') return 'nothing';
  if (typeof value !== 'string') return JSON.stringify(value).slice(0, LONGEST_QUOTE);
  return `"${value.length > LONGEST_QUOTE ? `${value.slice(0, LONGEST_QUOTE)}…` : value}"`;
}
