import { toNumber, valueAt } from '../../common/json.ts';
import { BASE, LANGCHAIN, type WorkflowNode } from '../../export/workflow.ts';
import { parameter } from '../../nodes/catalog/parameters.ts';

const always = (): boolean => true;

const PASSING = new Map<string, (node: WorkflowNode) => boolean>([
  ...['executionData', 'filter', 'if', 'limit', 'noOp', 'sort', 'splitInBatches', 'switch', 'timeSaved'].map(
    (type) => [BASE + type, always] as const,
  ),
  [`${LANGCHAIN}textClassifier`, always],
  [`${BASE}respondToWebhook`, ({ parameters }) => !parameters.enableResponseOutput],
  [`${BASE}wait`, ({ parameters: { resume } }) => resume !== 'form' && resume !== 'webhook'],
  [`${BASE}removeDuplicates`, ({ parameters }) => !valueAt(parameters, ['options', 'removeOtherFields'])],
  [`${BASE}merge`, ({ parameters: { mode = 'append' } }) => mode === 'append'],
  [`${BASE}itemLists`, (node) => ['limit', 'sort'].includes(parameter(node, 'operation') as string)],
  [
    `${BASE}dataTable`,
    ({ parameters: { operation } }) => operation === 'rowExists' || operation === 'rowNotExists',
  ],
]);

/** Whether the items that leave a node are ones that entered it, unchanged. */
export function passesItemsOn(node: WorkflowNode): boolean {
  return node.disabled || !!PASSING.get(node.type)?.(node);
}

/** The one input whose items a Merge keeps, where it only waits for the others. */
export function chosenInput(node: WorkflowNode): number | undefined {
  const { mode, output, useDataOfInput = 1 } = node.parameters;
  if (mode !== 'chooseBranch' && mode !== 'passThrough') return undefined;
  return output === 'input2' ? 1 : toNumber(useDataOfInput) - 1;
}
