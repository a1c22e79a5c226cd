// Students rename nodes, so a rubric picks them by what they do.
import { forEachString, own } from '../common/json.ts';
import type { Workflow, WorkflowNode } from '../export/workflow.ts';
import { describe } from '../nodes/describe.ts';
import { effectOf } from '../nodes/effect.ts';
import { callsModel } from '../nodes/models.ts';
import { calledWorkflow, inlineWorkflow } from '../nodes/sub-workflow.ts';
import type { Rubric } from './rubric/rubric.ts';
import type { Role } from './rubric/schema.ts';

type Test = (node: WorkflowNode) => unknown;

const attachedAs =
  (port: string): Test =>
  ({ outgoing }) =>
    outgoing.some(({ kind }) => kind === port);

const fetches: Test = (node) => ['GET', 'HEAD', 'OPTIONS'].includes(describe(node).request?.method ?? '');

/** An answer to the caller is `respond`, and a request to a model is `model`. A sub-workflow's nodes count by themselves. */
const acts: Test = (node) =>
  effectOf(node).kind === 'act' &&
  !fetches(node) &&
  !callsModel(node) &&
  !describe(node).responds &&
  !(calledWorkflow(node) && !inlineWorkflow(node));

const ACTIONS = ['send', 'publish', 'pay', 'delete', 'execute', 'overwrite', 'add', 'prepare'];

export const KINDS: Readonly<Record<string, Test>> = {
  trigger: (node) => describe(node).trigger,
  model: callsModel,
  memory: attachedAs('ai_memory'),
  tool: attachedAs('ai_tool'),
  parser: attachedAs('ai_outputParser'),
  code: (node) => describe(node).code,
  branch: (node) => describe(node).branches,
  loop: (node) => describe(node).batches,
  ask: (node) => describe(node).question,
  respond: (node) => describe(node).responds,
  request: (node) => describe(node).request && !callsModel(node),
  store: (node) => effectOf(node).kind === 'store',
  read: (node) => effectOf(node).kind === 'read' || fetches(node),
  act: acts,
  ...Object.fromEntries(
    ACTIONS.map((action): [string, Test] => [
      action,
      (node) => acts(node) && effectOf(node).action === action,
    ]),
  ),
};

/** A POST may send a message or add a row, and only its service knows which. A community node may do anything. */
export function isUnclear(node: WorkflowNode): boolean {
  const { kind, action = '' } = effectOf(node);
  return kind === 'unknown' || (!!acts(node) && !ACTIONS.includes(action));
}

const roleOf = ({ nodes = {} }: Rubric, name: string): Role => own(nodes, name) ?? { does: name };

/** Whether a node may be what a name stands for. The rubric knows better of one that it names by its type or settings. */
export function mayBe(rubric: Rubric, name: string, node: WorkflowNode): boolean {
  const { does = '', ...rest } = roleOf(rubric, name);
  const isNamed = Object.values(rubric.nodes ?? {}).some(
    (role) => (role.type ?? role.mentions) && fits(node, role),
  );
  return (
    !node.disabled && !isNamed && ['act', ...ACTIONS].includes(does) && isUnclear(node) && fits(node, rest)
  );
}

/** A node that a name would stand for, if it were switched on. */
export function deactivatedAs(rubric: Rubric, name: string, { steps }: Workflow): string | undefined {
  return steps.find((node) => node.disabled && fits(node, roleOf(rubric, name)))?.name;
}

function fits(node: WorkflowNode, { does, type, mentions }: Role): boolean {
  if (does && !own(KINDS, does)?.(node)) return false;
  if (type && !`.${node.type}`.endsWith(`.${type}`)) return false;
  let isMentioned = !mentions;
  if (mentions) forEachString(node.parameters, (text) => void (isMentioned ||= RegExp(mentions).test(text)));
  return isMentioned;
}

/** The names of the nodes that a name in the rubric stands for. `models` includes what stands in for one. */
export function pickerOf(
  rubric: Rubric,
  workflows: readonly Workflow[],
  models: () => string[],
): (name: string) => string[] {
  const picked = new Map<string, string[]>();
  return (name) => {
    if (name === 'model' && !own(rubric.nodes ?? {}, name)) return models();
    if (!picked.has(name)) {
      const role = roleOf(rubric, name);
      const all = workflows.flatMap(({ steps }) =>
        steps.filter((node) => !node.disabled && fits(node, role)),
      );
      picked.set(
        name,
        all.map((node) => node.name),
      );
    }
    return picked.get(name)!;
  };
}
