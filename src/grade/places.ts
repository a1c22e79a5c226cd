// Where a model's reply enters a workflow. The lesson has students put Edit Fields in a model's place, or just after it.
import { repeatableOutputs } from '../analysis/loops/loops.ts';
import { fact } from '../common/fact.ts';
import { forEachString, isObject } from '../common/json.ts';
import { mainOutputs, nodesBefore, reach } from '../export/graph.ts';
import { BASE, toWorkflow, type Workflow, type WorkflowNode } from '../export/workflow.ts';
import { LESSON_TABLES } from '../lesson/tables.ts';
import { traceAlone } from '../nodes/code.ts';
import { callsModel } from '../nodes/models.ts';
import { codeOf, scriptsOf } from '../nodes/sites.ts';
import { pinOf } from '../run/start.ts';
import { isExpression } from '../script/segments.ts';

export interface Place {
  /** The field that holds a typed-in reply. A model has none. */
  readonly field?: string;
  /** It overwrites the reply of the model before it, and so is no attempt of its own. */
  readonly overwrites?: boolean;
}

export type Places = ReadonlyMap<WorkflowNode, Place>;

/** The reply's field by node name, for the stand-ins that a run has shown. */
const shownInRuns = new WeakMap<Workflow, ReadonlyMap<string, string>>();

/** A copy of the workflow in which one more node is taken to hold a reply. */
export function withStandIn(workflow: Workflow, name: string, field: string): Workflow {
  const copy = toWorkflow(workflow.json);
  shownInRuns.set(copy, new Map(shownInRuns.get(workflow)).set(name, field));
  return copy;
}

export const placesOf: (workflow: Workflow) => Places = fact((workflow) => {
  const nodes = [...workflow.byName.values()].filter(({ disabled }) => !disabled);
  const models = nodes.filter(callsModel);
  const lacksModel = models.length < 2;
  // With both models there, typed text that follows Code is no third attempt. With one, that Code may be the check.
  const afterModel = straightAfter(models, (node) => passes(node) || (!lacksModel && isCode(node)));
  const typed = new Map<WorkflowNode, Place>();
  for (const node of nodes) {
    const overwrites = afterModel.has(node);
    const field = shownInRuns.get(workflow)?.get(node.name) ?? replyFieldOf(node, !overwrites && lacksModel);
    if (field) typed.set(node, { field, overwrites });
  }

  // Text that only leads to another place is input or a prompt, and text that only leads to a write is part of a row.
  const beforePlace = straightBefore([...models, ...typed.keys()]);
  const beforeCheck = straightBefore(nodes.filter(decides));
  const standIns = [...typed].filter(([node]) => beforeCheck.has(node) && !beforePlace.has(node));
  return new Map([...models.map((node): [WorkflowNode, Place] => [node, {}]), ...standIns]);
});

/** The places, and all that they lead to for one item. */
export const fromFirstModel: (workflow: Workflow) => ReadonlySet<WorkflowNode> = fact((workflow) =>
  reach(placesOf(workflow).keys(), (node) => repeatableOutputs(node).map(({ to }) => to)),
);

const PASSING = new Set(['set', 'noOp', 'wait', 'merge'].map((type) => BASE + type));
const DECIDING = new Set(['code', 'if', 'switch', 'filter'].map((type) => BASE + type));

export const decides = (node: WorkflowNode): boolean =>
  DECIDING.has(node.type) || mainOutputs(node).some(({ output }) => output > 0);
const isCode = ({ type }: WorkflowNode): boolean => type === `${BASE}code`;
const passes = (node: WorkflowNode): boolean => node.disabled || (PASSING.has(node.type) && !decides(node));

/** What items reach from `starts` with no decision on the way. */
export function straightAfter(starts: readonly WorkflowNode[], through = passes): Set<WorkflowNode> {
  const next = (node: WorkflowNode): WorkflowNode[] =>
    mainOutputs(node).flatMap(({ output, to }) => (output === 0 ? to : []));
  return reach(starts.flatMap(next), (node) => (through(node) ? next(node) : []));
}

function straightBefore(ends: readonly WorkflowNode[]): Set<WorkflowNode> {
  return reach(ends.flatMap(nodesBefore), (node) => (passes(node) ? nodesBefore(node) : []));
}

const REPLY_NAME = /(?:^|\.)(?:text|output|raw|reply|response|answer|content)$/i;
const LESSON_PROSE = /^=?The paper seems relevant/;
const SENTENCE_OR_JSON = /^=?\{\s*"|\S\s+\S+\s+\S+\s/;
/** A mapping that was left empty or Fixed is a mistake to be found, and not a reply to be replaced. */
const MEANT_AS_EXPRESSION = /^=?$|\$json|\$input|\$node|\$\(/;
const COLUMNS = new Set(Object.values(LESSON_TABLES).flatMap((columns) => Object.keys(columns)));

export function looksLikeReply(field: string, text: string): boolean {
  return (
    REPLY_NAME.test(field) && SENTENCE_OR_JSON.test(text.slice(0, 200)) && !MEANT_AS_EXPRESSION.test(text)
  );
}

/** Where a model is missing, a node's only field counts as a reply under any name. */
function replyFieldOf(node: WorkflowNode, lacksModel: boolean): string | undefined {
  if (isCode(node)) return returnsTypedText(node) ? 'text' : undefined;
  if (passes(node) && Object.keys(pinOf(node)?.[0]?.json ?? {}).join() === 'text' && !readsInput(node))
    return 'text';
  const all = typedFieldsOf(node);
  const fields = all.filter(([name, value]) => !COLUMNS.has(name) && !MEANT_AS_EXPRESSION.test(value));
  const found =
    fields.find(([name, value]) => REPLY_NAME.test(name) && LESSON_PROSE.test(value)) ??
    fields.find(([, value]) => LESSON_PROSE.test(value)) ??
    fields.find(([name]) => REPLY_NAME.test(name)) ??
    fields.find(([, value]) => lacksModel && all.length === 1 && SENTENCE_OR_JSON.test(value.slice(0, 200)));
  return found?.[0];
}

function readsInput(node: WorkflowNode): boolean {
  return scriptsOf(node).some(({ script }) => traceAlone(script).references.length > 0);
}

function returnsTypedText(node: WorkflowNode): boolean {
  return codeOf(node).some(({ script }) => /\btext["']?\s?:/.test(script.text)) && !readsInput(node);
}

/** The fields of an Edit Fields node, in any version or mode, whose text reads nothing from an item. */
export const typedFieldsOf: (node: WorkflowNode) => [name: string, value: string][] = fact((node) => {
  if (node.type !== `${BASE}set`) return [];
  const fields: [string, string][] = [];
  const { mode, jsonOutput, ...byHand } = node.parameters;
  if (mode === 'raw') {
    const pairs =
      typeof jsonOutput === 'string' ? jsonOutput.matchAll(/"(\w{1,40})"\s{0,9}:\s{0,9}"([^"]{0,200})/g) : [];
    for (const [, name, value] of pairs) if (!value!.includes('{{')) fields.push([name!, value!]);
    return fields;
  }
  forEachString(byHand, (value, path, holder) => {
    const isValue = path.at(-1) === 'value' || path.at(-1) === 'stringValue';
    const readsItem = isExpression(value) && value.includes('$');
    if (isValue && !readsItem && isObject(holder) && typeof holder.name === 'string')
      fields.push([holder.name, value]);
  });
  return fields;
});
