// Takes a node's answers from the options of a run.
import { isObject, own, type JsonObject } from '../../common/json.ts';
import { UserError } from '../../common/user-error.ts';
import type { Workflow, WorkflowNode } from '../../export/workflow.ts';
import { automaticMapping } from '../../nodes/mapping.ts';
import { asText } from '../settings.ts';
import type { RunnerOptions, Turn } from '../state.ts';
import { NodeError } from '../stops.ts';
import type { Answer, NodeAnswers } from '../types.ts';
import { settled, type Work } from '../work.ts';

const ANY = '*';

export function isNamedIn({ answers }: RunnerOptions, { name }: WorkflowNode): boolean {
  return typeof answers === 'object' && Object.hasOwn(answers, name);
}

function answersOf(options: RunnerOptions, node: WorkflowNode): NodeAnswers | undefined {
  const { answers } = options;
  return typeof answers === 'object' ? answers[isNamedIn(options, node) ? node.name : ANY] : answers;
}

/** A misspelt name would let `*` answer in its place. */
export function refuseUnknownNames({ answers }: RunnerOptions, workflows: readonly Workflow[]): void {
  const isKnown = (name: string): boolean => name === ANY || workflows.some(({ byName }) => byName.has(name));
  const stranger = Object.keys(answers ?? {}).find((name) => !isKnown(name));
  if (stranger !== undefined)
    throw new UserError(
      `the answers name "${stranger}", and no node has that name: spell it as on the canvas`,
    );
}

/** The answer to the node's next call, if the script has one. It throws the answer that is a failure. */
export function* nextAnswer(
  { run, node, items, toolInput: input }: Turn,
  at: number,
  parameters: JsonObject,
): Work<Answer | undefined> {
  const index = run.answered.get(node.name) ?? 0;
  run.answered.set(node.name, index + 1);
  const answers = answersOf(run.options, node);
  const answer =
    typeof answers === 'function'
      ? yield* settled(
          answers(
            structuredClone({ node: node.name, parameters, input, index, item: items[at]?.json ?? {} }),
          ),
        )
      : answers?.[Math.min(index, answers.length - 1)];
  const failure = isObject(answer) ? own(answer, '$error') : undefined;
  if (failure !== undefined) throw new NodeError(asText(failure));
  return run.spend(answer);
}

/** Adds a call to `sent`. */
export function record({ run, node, items, toolInput }: Turn, parameters: JsonObject, at = 0): void {
  const input = toolInput ?? (automaticMapping(node) && items[at]?.json);
  run.sent.push(run.spend({ node: node.name, parameters, ...(input && { input }) }));
}

/** Records a call, and answers it. */
export function* send(turn: Turn, at: number, parameters: JsonObject): Work<Answer | undefined> {
  record(turn, parameters, at);
  return yield* nextAnswer(turn, at, parameters);
}
