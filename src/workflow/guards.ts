import { knownType } from './catalog/catalog.ts';
import { parameter } from './catalog/parameters.ts';
import { fact } from './fact.ts';
import { mainOutputs, reach } from './graph.ts';
import { callsModel } from './models.ts';
import { pythonCode } from './script/python.ts';
import { syntaxOf, type Script } from './script/script.ts';
import { codeOf } from './script/sites.ts';
import { walk } from './script/tree.ts';
import { BASE, LANGCHAIN, type Workflow, type WorkflowNode } from './workflow.ts';

/** Whether the run stops at the node until a person answers. */
export function asksPerson(node: WorkflowNode): boolean {
  if (node.type === `${BASE}wait`) return parameter(node, 'resume') === 'form';
  return knownType(node)?.variant === 'approvalTool' || parameter(node, 'operation') === 'sendAndWait';
}

const CHECKING_TYPES = new Set([`${LANGCHAIN}outputParserStructured`, `${LANGCHAIN}guardrails`]);

/** Whether the node can refuse a model's reply: a structured parser, Guardrails, or code after a model that throws. */
export function isCheck(node: WorkflowNode): boolean {
  if (CHECKING_TYPES.has(node.type)) return true;
  return afterModels(node.workflow).has(node) && codeOf(node).some(({ script }) => throws(script));
}

const afterModels = fact(({ nodes }: Workflow) =>
  reach(nodes.filter(callsModel), (node) => mainOutputs(node).map(({ to }) => to)),
);

/** A `throw` in a `catch` only passes on the failure of something else, such as `JSON.parse`. */
function throws(script: Script): boolean {
  if (script.language === 'python') return /\braise\b/.test(pythonCode(script.text));
  const { tree: program } = syntaxOf(script);
  let found = false;
  if (!program) return found;
  walk(program, ({ tree }) => {
    found ||= tree.type === 'ThrowStatement';
    return !found && tree.type !== 'CatchClause';
  });
  return found;
}
