import { UserError } from '../common/user-error.ts';
import { append, enter, leadTo, leavingBy, together, type Flow, type Grow } from './flow.ts';
import { answerTests, itemAgainNode, questionNode } from './nodes/ask.ts';
import { conditionNode } from './nodes/branching.ts';
import type { Test } from './nodes/conditions.ts';
import type { NodeSettings } from './settings.ts';
import type { Step } from './step.ts';

export interface Asking<Branch> {
  /** How long each item waits for its answer. */
  readonly hours: number;
  readonly yes: Branch;
  /** For a no, and for no answer in time. */
  readonly no?: Branch;
}

/** The name and the body of the loop that `askFirst()` makes. */
export function askingLoop<Branch>(
  name: string,
  type: string,
  parameters: object,
  given: NodeSettings & Asking<Branch>,
  grow: (branch: Branch) => Grow,
): [string, (one: Flow) => Flow] {
  const { hours, yes, no, ...settings } = given ?? {};
  if (!(hours > 0 && Number.isFinite(hours)) || typeof yes !== 'function')
    throw new UserError(
      `node "${name}": askFirst() needs \`hours\`, a number above 0, and \`yes\`, a branch`,
    );
  const loop = `${name}: Each Item`;
  const question = { name, definition: questionNode(type, parameters, loop, hours), settings };
  return [loop, (one) => askingRound(one, loop, question, { yes: grow(yes), no: no ? grow(no) : undefined })];
}

interface Answers {
  readonly yes: Grow;
  readonly no: Grow | undefined;
}

/** One round of the loop named `loop`: asks about its item, and leads that item into the branch of the answer. */
function askingRound(one: Flow, loop: string, question: Step, { yes, no }: Answers): Flow {
  const then = (flow: Flow, label: string, definition: Step['definition']): Flow =>
    append(flow, { name: `${question.name}: ${label}`, definition, settings: {} });
  const fork = (flow: Flow, label: string, test: Test): [Flow, Flow] => {
    const tested = then(flow, label, conditionNode('if', test, {}));
    return [leavingBy(tested, 'true'), leavingBy(tested, 'false')];
  };
  const withItem = (flow: Flow, label: string): Flow => then(flow, label, itemAgainNode(loop));

  const { isYes, isAboutAnother } = answerTests(loop);
  const [approved, other] = fork(append(one, question), 'Yes?', isYes);
  const [stray, refused] = fork(other, 'About Another Item?', isAboutAnother);
  return together([
    enter(withItem(approved, 'Approved'), yes, yes),
    leadTo(withItem(stray, 'Again'), question.name),
    no ? enter(withItem(refused, 'Not Approved'), no, no) : refused,
  ]);
}
