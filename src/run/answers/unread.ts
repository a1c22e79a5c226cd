// Whether a run can go on without a node's answer. In doubt it cannot.
import { fact } from '../../common/fact.ts';
import { valueAt } from '../../common/json.ts';
import { hostsOf, nodesAfter, reach, subNodes } from '../../export/graph.ts';
import type { Workflow, WorkflowNode } from '../../export/workflow.ts';
import { behaviourOf, describe } from '../../nodes/describe.ts';
import { automaticMapping } from '../../nodes/mapping.ts';
import { scriptsOf } from '../../nodes/sites.ts';
import { syntaxOf } from '../../script/script.ts';
import { constantOf, keyOf, walk, type Tree } from '../../script/tree.ts';
import type { Turn } from '../state.ts';

export function isOutputRead({ run, node }: Turn): boolean {
  // A tool's output goes to the model, and a list of replies pays no heed to it.
  if (hostsOf(node).length > 0)
    return typeof run.options.replies === 'function' || hostsOf(node).some(showsSteps);
  const { isRead, reachesEnd } = useOf(node);
  return isRead || (reachesEnd && run.isCalled);
}

function showsSteps({ parameters: { options } }: WorkflowNode): boolean {
  return valueAt(options, ['returnIntermediateSteps']) === true;
}

const useOf = fact((node: WorkflowNode) => {
  const { count, effect } = describe(node);
  const carriers = [...reach([node], (from) => nodesAfter(from).filter(passesOn))];
  const followers = carriers.flatMap(nodesAfter);
  const named = namedIn(node.workflow);
  // How many items a read gives decides how often the next nodes run.
  const isCounted = followers.length > 0 && (count === 'several' || effect.kind === 'read');
  return {
    isRead:
      isCounted ||
      followers.some(readsInput) ||
      named.has(undefined) ||
      carriers.some(({ name }) => named.has(name)),
    reachesEnd: carriers.some((carrier) => nodesAfter(carrier).length === 0),
  };
});

function passesOn(node: WorkflowNode): boolean {
  const { output, count, branches, batches, responds } = behaviourOf(node);
  return (
    !!(branches ?? batches) ||
    responds === 'settings' ||
    (output.kind === 'same' && count === 'same' && !responds)
  );
}

function readsInput(node: WorkflowNode): boolean {
  if (node.disabled) return false;
  if ([...reach([node], subNodes)].some((part) => readsOf(part).input)) return true;
  if (passesOn(node)) return false;
  const { output, model, subWorkflow, responds } = describe(node);
  if (subWorkflow || responds === 'item' || model?.prompt === 'chatInput' || automaticMapping(node))
    return true;
  if (output.kind === 'edit')
    return output.keeps !== 'none' || output.assignments.some(({ from }) => 'field' in from);
  return output.kind !== 'own';
}

const INPUT_NAMES = new Set([
  '$json',
  '$data',
  '$input',
  '$item',
  '$items',
  '$binary',
  '$evaluateExpression',
]);
const BY_NAME = new Set(['$', '$items', '$node']);

/** What a node's scripts read. An undefined name is one that is worked out in the run. */
const readsOf = fact((node: WorkflowNode) => {
  const reads = { input: false, names: [] as unknown[] };
  for (const { script } of scriptsOf(node)) {
    const { tree } = syntaxOf(script);
    if (script.language !== 'expression') reads.input = true;
    if (!tree) continue;
    walk(tree, ({ tree: part }) => {
      if (part.type === 'Identifier' && INPUT_NAMES.has(part.name)) reads.input = true;
      const base =
        part.type === 'CallExpression'
          ? (part.callee as Tree)
          : part.type === 'MemberExpression'
            ? part.object
            : undefined;
      const name =
        base?.type === 'Identifier' ? base.name : base?.type === 'MemberExpression' ? keyOf(base) : undefined;
      if (!BY_NAME.has(name as string)) return;
      if (part.type === 'MemberExpression') reads.names.push(keyOf(part));
      else if (part.type === 'CallExpression' && part.arguments[0])
        reads.names.push(constantOf(part.arguments[0]));
      else reads.input = true;
    });
  }
  return reads;
});

const namedIn = fact(
  ({ steps }: Workflow) => new Set(steps.flatMap((node) => (node.disabled ? [] : readsOf(node).names))),
);
