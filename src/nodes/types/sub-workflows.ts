import { isObject, objectsIn, valueAt } from '../../common/json.ts';
import type { WorkflowNode } from '../../export/workflow.ts';
import { parameter } from '../catalog/parameters.ts';
import { ai, core, RETURNED, SAME, UNKNOWN_OUTPUT, type Decoder } from '../decoding/decoder.ts';
import type { Output } from '../description.ts';
import { typedField } from './edit-fields.ts';

const caller: Decoder = (node, { effect }) => {
  const chosen = parameter(node, 'workflowId');
  const id = isObject(chosen) ? chosen.value : chosen;
  return {
    effect: { ...effect, does: 'runs another workflow, which can do anything' },
    output: RETURNED,
    files: 'unknown',
    uses: { workflowJson: 'code' },
    subWorkflow: {
      id:
        typeof id === 'string' || typeof id === 'number' ? String(id).replace(/^=(?!.*\{\{)/, '') : undefined,
      inline: parameter(node, 'workflowJson'),
      input: inputOf(node),
    },
  };
};

function inputOf(node: WorkflowNode): Output {
  const mapping = valueAt(node.parameters, ['workflowInputs', 'value']);
  const cells = Object.entries(isObject(mapping) ? mapping : {});
  const fields = objectsIn(valueAt(node.parameters, ['fields', 'values'])).map(([entry]) =>
    typedField(node, entry),
  );
  // The first versions of the tool add their fields to the model's `query`.
  if (fields.length > 0) return { kind: 'edit', keeps: 'all', assignments: fields };
  if (cells.length === 0) return node.outgoing.some(({ kind }) => kind !== 'main') ? UNKNOWN_OUTPUT : SAME;
  return {
    kind: 'edit',
    keeps: 'none',
    assignments: cells.map(([name, setting]) => ({ path: [name], from: { setting } })),
  };
}

export default [
  ...core('executeWorkflow', caller),
  ...ai('toolWorkflow retrieverWorkflow', caller),
  ...core('executeWorkflowTrigger', () => ({ trigger: { kind: 'workflow', returnsLastItem: true } })),
];
