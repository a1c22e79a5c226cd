// Where a model's reply enters a workflow. To test a route, students put a reply of their own in a model's place, or just after it.
import { repeatableOutputs } from '../analysis/loops/loops.ts';
import { isObject, tryParse, type JsonObject } from '../common/json.ts';
import { mainOutputs, nodesBefore, reach } from '../export/graph.ts';
import type { Workflow, WorkflowNode } from '../export/workflow.ts';
import { traceAlone } from '../nodes/code.ts';
import { describe } from '../nodes/describe.ts';
import { callsModel } from '../nodes/models.ts';
import { codeOf, scriptsOf } from '../nodes/sites.ts';
import { pinOf } from '../run/start.ts';
import type { Step } from '../run/types.ts';
import { isExpression } from '../script/segments.ts';
import { plainFieldsOf } from './record.ts';
import type { Rubric } from './rubric/rubric.ts';

export interface Place {
  /** The field that holds a typed-in reply. A model has none. */
  readonly field?: string;
  /** It overwrites the reply of the model before it, and so is no attempt of its own. */
  readonly overwrites?: boolean;
}

/** By node name. */
export type Places = ReadonlyMap<string, Place>;

/** `shown` has the reply's field for the stand-ins that a run has shown. */
export function placesOf(rubric: Rubric, workflow: Workflow, shown?: ReadonlyMap<string, string>): Places {
  const nodes = [...workflow.byName.values()].filter(({ disabled }) => !disabled);
  const models = nodes.filter(callsModel);
  const places = new Map<string, Place>(models.map(({ name }) => [name, {}]));
  if (!rubric.standIns) return places;
  const lacksModel = models.length < rubric.standIns.models;
  // With all models there, typed text that follows Code is no further attempt. With fewer, that Code may be the check.
  const afterModel = straightAfter(models, (node) => passes(node) || (!lacksModel && isCode(node)));
  const typed = nodes.flatMap((node) => {
    const overwrites = afterModel.has(node);
    const field = shown?.get(node.name) ?? replyFieldOf(rubric, node, !overwrites && lacksModel);
    return field ? { node, field, overwrites } : [];
  });
  // Text that only leads to another place is input or a prompt, and text that only leads to a write is part of a row.
  const beforePlace = straightBefore([...models, ...typed.map(({ node }) => node)]);
  const beforeCheck = straightBefore(nodes.filter(decides));
  for (const { node, ...place } of typed)
    if (beforeCheck.has(node) && !beforePlace.has(node)) places.set(node.name, place);
  return places;
}

/** The names of the places, and of all that they lead to for one item. */
export function fromFirstModel({ byName }: Workflow, places: Places): Set<string> {
  return reach(places.keys(), (name) => repeatableOutputs(byName.get(name)!).map(({ to }) => to.name));
}

/** The steps that prepare the first attempt. One node can hold both the record and a typed-in reply. */
export function stepsBeforeReply(places: Places, route: readonly Step[]): readonly Step[] {
  const first = route.findIndex(({ node }) => places.has(node));
  return first < 0 ? route : route.slice(0, first + 1);
}

const isCode = (node: WorkflowNode): boolean => !!describe(node).code;
const edits = (node: WorkflowNode): boolean => describe(node).output.kind === 'edit';
const decides = (node: WorkflowNode): boolean =>
  isCode(node) ||
  !!describe(node).branches ||
  !!describe(node).subWorkflow ||
  mainOutputs(node).some(({ output }) => output > 0);
const passes = (node: WorkflowNode): boolean =>
  node.disabled || ((edits(node) || describe(node).output.kind === 'same') && !decides(node));

/** What items reach from `starts` with no decision on the way. */
function straightAfter(starts: readonly WorkflowNode[], through: typeof passes): Set<WorkflowNode> {
  const next = (node: WorkflowNode): WorkflowNode[] =>
    mainOutputs(node).flatMap(({ output, to }) => (output === 0 ? to : []));
  return reach(starts.flatMap(next), (node) => (through(node) ? next(node) : []));
}

function straightBefore(ends: readonly WorkflowNode[]): Set<WorkflowNode> {
  return reach(ends.flatMap(nodesBefore), (node) => (passes(node) ? nodesBefore(node) : []));
}

const REPLY_NAME = /(?:^|\.)(?:text|output|raw|reply|response|answer|content)$/i;
const SENTENCE_OR_JSON = /^=?\{\s*"|\S\s+\S+\s+\S+\s/;
/** A mapping that was left empty or Fixed is a mistake to be found, and not a reply to be replaced. */
const MEANT_AS_EXPRESSION = /^=?$|\$json|\$input|\$node|\$\(/;

/** Where a model is missing, a node's only field counts as a reply under any name. */
function replyFieldOf(
  { standIns, columns }: Rubric,
  node: WorkflowNode,
  lacksModel: boolean,
): string | undefined {
  const readsInput = (): boolean =>
    scriptsOf(node).some(({ script }) => traceAlone(script).references.length > 0);
  const givesText = isCode(node)
    ? codeOf(node).some(({ script }) => /\btext["']?\s?:/.test(script.text))
    : passes(node) && Object.keys(pinOf(node)?.[0]?.json ?? {}).join() === 'text';
  if (givesText && !readsInput()) return 'text';
  const all = typedFieldsOf(node);
  const isColumn = (name: string): boolean => Object.values(columns).some((names) => names.includes(name));
  const fields = all.filter(([name, value]) => !isColumn(name) && !MEANT_AS_EXPRESSION.test(value));
  const taught = fields.filter(
    ([, value]) => standIns?.text && value.replace(/^=/, '').startsWith(standIns.text),
  );
  const found =
    (taught.length > 0 ? taught : fields).find(([name]) => REPLY_NAME.test(name)) ??
    taught[0] ??
    fields.find(([, value]) => lacksModel && all.length === 1 && SENTENCE_OR_JSON.test(value.slice(0, 200)));
  return found?.[0];
}

/** The fields that a node sets to text which reads nothing from an item. */
export function typedFieldsOf(node: WorkflowNode): [name: string, value: string][] {
  const { output } = describe(node);
  return (output.kind === 'edit' ? output.assignments : []).flatMap(({ path, from }) => {
    const setting = 'setting' in from ? from.setting : undefined;
    if (!path || typeof setting !== 'string') return [];
    if (path.length > 0)
      return isExpression(setting) && setting.includes('$') ? [] : [[path.join('.'), setting]];
    const whole = tryParse(setting.replace(/^=/, ''));
    const fields = Object.entries(isObject(whole) ? whole : {});
    return fields.filter(
      (field): field is [string, string] => typeof field[1] === 'string' && !field[1].includes('{{'),
    );
  });
}

/** Where a chain or an agent puts its reply. */
const MODEL_FIELDS = ['text', 'output'];

/** A node that works its reply out shows itself only in a run: by a text like a reply, which `isOurs` does not know. */
export function workedOutReplies(
  { byName }: Workflow,
  places: Places,
  route: readonly Step[],
  isOurs: (text: string) => boolean,
): [node: string, field: string][] {
  const found: [string, string][] = [];
  const seen = new Set<unknown>();
  let before: JsonObject = {};
  for (const { node: name, outputs } of route) {
    const node = byName.get(name)!;
    const item = outputs.flat()[0] ?? {};
    const canStandIn = (edits(node) || isCode(node)) && !places.has(name);
    for (const [field, text] of canStandIn ? Object.entries(item) : []) {
      if (typeof text !== 'string' || !REPLY_NAME.test(field) || MEANT_AS_EXPRESSION.test(text)) continue;
      // Under any name but a model's own, a copy of earlier text is a wrong mapping, which is the student's to mend.
      const isNew = MODEL_FIELDS.includes(field) ? before[field] !== text : !seen.has(text);
      if (isNew && SENTENCE_OR_JSON.test(text.slice(0, 200)) && !isOurs(text)) found.push([name, field]);
    }
    for (const [, text] of plainFieldsOf(item)) seen.add(text);
    before = item;
  }
  const rank = ([, field]: [string, string]): number => (MODEL_FIELDS.includes(field) ? 0 : 1);
  return found.sort((a, b) => rank(a) - rank(b));
}
