import { fact } from '../../common/fact.ts';
import { forEachString } from '../../common/json.ts';
import type { Workflow, WorkflowNode } from '../../export/workflow.ts';
import { codeOf } from '../../nodes/sites.ts';
import type { Exit } from './conditions.ts';
import type { Test } from './guards.ts';
import { hasSchema } from './roles.ts';
import { isText } from './value.ts';

/** Whether a Switch sorts by the model's words, and the model can say something that none of its rules names. */
export function leavesChoiceOut(
  { workflow }: WorkflowNode,
  { conditions }: Exit,
  tests: readonly Test[],
): boolean {
  const sortsWords =
    conditions.every(({ operation, right }) => /^(?:equals?|contains)$/.test(operation) && isWord(right)) &&
    tests.every(({ marks }) => marks.some(({ kind }) => isText(kind)));
  // A Switch with one rule is a filter.
  if (!sortsWords || conditions.length < 2) return false;
  const named = new Set(conditions.map(({ right }) => right));
  return !allowedListsOf(workflow).some((list) => list.every((choice) => named.has(choice)));
}

function isWord(value: unknown): boolean {
  return typeof value === 'string' && !/\{\{|^=?(?:true|false)$/.test(value);
}

const LIST = /\[[^[\]]*\]/g;
const QUOTED = /'[^'\n]*'|"[^"\n]*"/g;

/** The lists of words in the workflow's code and schemas, any of which a check may hold a reply to. */
const allowedListsOf = fact(({ nodes }: Workflow): string[][] => {
  const sources = nodes.flatMap((node) => codeOf(node).map(({ script }) => script.text));
  for (const node of nodes) {
    if (holdsSchema(node))
      forEachString(node.parameters, (text) => text.includes('enum') && sources.push(text));
  }
  return sources
    .flatMap((source) => source.match(LIST) ?? [])
    .map((list) => list.match(QUOTED)?.map((word) => word.slice(1, -1)) ?? [])
    .filter((words) => words.length > 1);
});

function holdsSchema(node: WorkflowNode): boolean {
  return node.outgoing.some(({ kind }) => kind !== 'main') || hasSchema(node);
}
