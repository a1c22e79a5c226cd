import { BASE, LANGCHAIN, type WorkflowNode } from '../../export/workflow.ts';
import { knownType } from '../../nodes/catalog/catalog.ts';
import { isTrigger } from '../../nodes/triggers.ts';
import { standingIn } from '../model.ts';
import type { Execute, RunnerOptions } from '../state.ts';
import { Unsupported } from '../stops.ts';
import { chain } from './chain.ts';
import { code } from './code.ts';
import { dataTable } from './data-table.ts';
import { editFields } from './edit-fields.ts';
import { ifNode } from './if.ts';
import { loopOverItems } from './loop-over-items.ts';
import { merge } from './merge.ts';
import { scheduleTrigger } from './schedule-trigger.ts';
import { splitOut } from './split-out.ts';
import { stopAndError } from './stop-and-error.ts';
import { switchNode } from './switch.ts';
import { wait } from './wait.ts';

const passOn: Execute = ({ items }) => [items];

const NODES = new Map<string, Execute>([
  [`${BASE}manualTrigger`, passOn],
  [`${BASE}scheduleTrigger`, scheduleTrigger],
  [`${BASE}noOp`, passOn],
  [`${BASE}set`, editFields],
  [`${BASE}if`, ifNode],
  // A Filter is an If whose second output the editor hides.
  [`${BASE}filter`, ifNode],
  [`${BASE}switch`, switchNode],
  [`${BASE}merge`, merge],
  [`${BASE}splitInBatches`, loopOverItems],
  [`${BASE}splitOut`, splitOut],
  [`${BASE}wait`, wait],
  [`${BASE}stopAndError`, stopAndError],
  [`${BASE}code`, code],
  [`${BASE}dataTable`, dataTable],
  [`${LANGCHAIN}chainLlm`, chain],
]);

export function isModelled(node: WorkflowNode): boolean {
  return NODES.has(node.type);
}

export function executorOf(node: WorkflowNode, { replyField }: RunnerOptions): Execute {
  if (node.disabled) return passOn;
  const known = knownType(node);
  const execute = NODES.get(node.type);
  const label = known ? `the ${known.description.label} node` : `the node type ${node.type}`;
  if (!execute)
    throw new Unsupported(isTrigger(node) ? `${label} without input items or pinned data` : label);
  if (known?.version !== node.version) throw new Unsupported(`version ${node.version} of ${label}`);
  const field = replyField?.(node);
  return field === undefined ? execute : standingIn(execute, field);
}
