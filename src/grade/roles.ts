// Students rename nodes, so a rubric picks them by what they do.
import { forEachString, own } from '../common/json.ts';
import type { Workflow, WorkflowNode } from '../export/workflow.ts';
import { describe } from '../nodes/describe.ts';
import { effectOf } from '../nodes/effect.ts';
import { callsModel } from '../nodes/models.ts';
import type { Rubric } from './rubric/rubric.ts';
import type { Role } from './rubric/schema.ts';

type Test = (node: WorkflowNode) => unknown;

const attachedAs =
  (port: string): Test =>
  ({ outgoing }) =>
    outgoing.some(({ kind }) => kind === port);

/** An answer to the caller is `respond`, and a request to a model is `model`. */
const acts: Test = (node) => effectOf(node).kind === 'act' && !callsModel(node) && !describe(node).responds;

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
  read: (node) => effectOf(node).kind === 'read',
  act: acts,
  ...Object.fromEntries(
    ACTIONS.map((action): [string, Test] => [
      action,
      (node) => acts(node) && effectOf(node).action === action,
    ]),
  ),
};

/** A POST may send a message or add a row, and only its service knows which. */
export function mayBe(kind: string, node: WorkflowNode): boolean {
  if (!ACTIONS.includes(kind) || describe(node).request?.method === 'GET') return false;
  return !!acts(node) && !ACTIONS.includes(effectOf(node).action ?? '');
}

function fits(node: WorkflowNode, { does, type, mentions }: Role): boolean {
  if (node.disabled || (does && !own(KINDS, does)?.(node))) return false;
  if (type && !`.${node.type}`.endsWith(`.${type}`)) return false;
  let isMentioned = !mentions;
  if (mentions) forEachString(node.parameters, (text) => void (isMentioned ||= RegExp(mentions).test(text)));
  return isMentioned;
}

/** The names of the nodes that a name in the rubric stands for. `models` includes what stands in for one. */
export function pickerOf(
  { nodes = {} }: Rubric,
  workflows: readonly Workflow[],
  models: () => string[],
): (name: string) => string[] {
  const picked = new Map<string, string[]>();
  return (name) => {
    if (name === 'model' && !own(nodes, name)) return models();
    if (!picked.has(name)) {
      const role = own(nodes, name) ?? { does: name };
      const all = workflows.flatMap(({ steps }) => steps.filter((node) => fits(node, role)));
      picked.set(
        name,
        all.map((node) => node.name),
      );
    }
    return picked.get(name)!;
  };
}
