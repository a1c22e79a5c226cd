import { isObject, objectsIn, valueAt } from '../../common/json.ts';
import type { WorkflowNode } from '../../export/workflow.ts';
import { object, unknown } from '../../script/values/value.ts';
import { parameter } from '../catalog/parameters.ts';
import { ai, core, own, RETURNED, SAME, UNKNOWN_OUTPUT, type Decoder } from '../decoding/decoder.ts';
import { fixedText } from '../decoding/field-paths.ts';
import { taintsFrom } from '../decoding/sources.ts';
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

/** A trigger that lists its fields drops all others. */
function declaredInputs(node: WorkflowNode): Output | undefined {
  const names = objectsIn(valueAt(parameter(node, 'workflowInputs'), ['values'])).map(([{ name }]) =>
    fixedText(name),
  );
  if (names.length === 0 || names.includes(undefined)) return undefined;
  return own(object(names.map((name) => [name!, unknown(taintsFrom(node, 'fetched'))])));
}

export default [
  ...core('executeWorkflow', caller),
  ...ai('toolWorkflow retrieverWorkflow', caller),
  ...core('executeWorkflowTrigger', (node, { output }) => ({
    trigger: { kind: 'workflow', returnsLastItem: true },
    output: declaredInputs(node) ?? output,
  })),
];
