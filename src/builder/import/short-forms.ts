// Which nodes have a short form in the DSL. It is the one file of `import` that names node types.
import { reach, subNodes } from '../../export/graph.ts';
import { BASE, isStickyNote, LANGCHAIN, type WorkflowNode } from '../../export/workflow.ts';
import { givesJson } from '../nodes/json-mode.ts';
import { SLOTS } from '../settings.ts';
import { conditionForm, loopForm, switchForm } from './branching-forms.ts';
import { codeForm, insertForm, llmForm, setForm } from './data-forms.ts';
import type { Form, Proposal } from './form.ts';
import { loopLine, type Plan } from './plan.ts';
import { BLIND, parametersOf } from './values.ts';

const FORMS = new Map<string, Form>([
  [`${BASE}set`, setForm],
  [`${BASE}if`, conditionForm('if')],
  [`${BASE}filter`, conditionForm('filter')],
  [`${BASE}switch`, switchForm],
  [`${BASE}splitInBatches`, (node, sight) => loopLine(node) && loopForm(node, sight)],
  [`${BASE}code`, codeForm],
  [`${BASE}dataTable`, insertForm],
  [`${LANGCHAIN}chainLlm`, llmForm],
]);

export function formOf(node: WorkflowNode, plan: Plan): Form | undefined {
  const form = FORMS.get(node.type);
  const hasOneModel = plan.attached.get(node)?.get('model')?.length === 1;
  return form === llmForm && (!hasOneModel || mayGiveJson(node)) ? undefined : form;
}

function mayGiveJson(chain: WorkflowNode): boolean {
  const models = reach([chain], (host) => subNodes(host, SLOTS.model));
  return [...models].some(({ type, parameters }) =>
    givesJson(type, parametersOf(parameters, BLIND) as object),
  );
}

/** `manual()` or `note()`. */
export function startForm(node: WorkflowNode): Pick<Proposal, 'method' | 'arguments'> | undefined {
  const { content, ...look } = node.parameters;
  if (node.json.typeVersion !== 1 || node.json.onError !== undefined) return undefined;
  if (node.type === `${BASE}manualTrigger` && Object.keys(node.parameters).length === 0)
    return { method: 'manual', arguments: () => [] };
  const isLook = Object.entries(look).every(
    ([key, value]) => ['width', 'height', 'color'].includes(key) && typeof value === 'number',
  );
  if (isStickyNote(node) && typeof content === 'string' && isLook && node.outgoing.length === 0)
    return { method: 'note', arguments: () => [content, look] };
  return undefined;
}

export function hasMergeForm({ type, version }: WorkflowNode): boolean {
  return type === `${BASE}merge` && version >= 2;
}
