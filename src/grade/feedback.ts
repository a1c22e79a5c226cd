// Says what a failure is in the student's own names, and where it can, what to type in which field.
import { forEachString, isObject, own, valueAt, type Json, type JsonObject } from '../common/json.ts';
import { mainOutputs } from '../export/graph.ts';
import type { Workflow } from '../export/workflow.ts';
import type { Problem } from '../lint/rule.ts';
import { outputLabel } from '../nodes/ports.ts';
import { tableOf } from '../nodes/tables.ts';
import type { Step } from '../run/types.ts';
import type { Failure } from '../scenario/judge.ts';
import type { Setup } from '../scenario/schema.ts';
import { expressionFor, isTypedIn, originOf, type Origin } from './origin.ts';
import type { Outcome } from './rehearsal.ts';
import { deactivatedAs } from './roles.ts';
import type { Rubric } from './rubric/rubric.ts';
import type { Wanted } from './rubric/schema.ts';
import { causesIn, fixOf } from './rules.ts';
import { fits, type Bindings } from './tables.ts';

export interface Explained {
  readonly message: string;
  readonly node?: string;
  /** Which value it is about. Failures of one check at one node and field have one cause. */
  readonly field?: string;
  readonly fix?: string;
  /** The kind of node that the run should have reached, and that the workflow lacks. */
  readonly missing?: string;
  /** Its cause is there to see, whatever a node that could not be run would have given. */
  readonly isPlain?: boolean;
}

export interface Scene {
  readonly rubric: Rubric;
  readonly workflow: Workflow;
  readonly setup: Setup;
  readonly outcome: Outcome;
  readonly bindings: Bindings;
  readonly record: JsonObject;
  readonly pick: (name: string) => readonly string[];
}

const LONGEST_QUOTE = 80;

export function quoted(value: unknown): string {
  if (value == null || value === '') return 'nothing';
  const text = typeof value === 'string' ? value : JSON.stringify(value);
  const short = text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text;
  return typeof value === 'string' ? `"${short}"` : short;
}

/** The one value that fits a pattern, if there is just one. */
function valueIn(pattern: Json): Json | undefined {
  return isObject(pattern)
    ? (pattern.asText ?? pattern.equals)
    : Array.isArray(pattern)
      ? undefined
      : pattern;
}

const TESTS: Record<string, string> = {
  contains: 'include',
  matches: 'match',
  oneOf: 'be one of',
  atLeast: 'be at least',
  atMost: 'be at most',
};

function demandOf(pattern: Json): string {
  const value = valueIn(pattern);
  if (value !== undefined || !isObject(pattern)) return `be ${quoted(value ?? pattern)}`;
  const demands = Object.entries(pattern).map(([test, operand]) =>
    test === 'not' ? `not ${demandOf(operand!)}` : `${own(TESTS, test) ?? `have ${test}`} ${quoted(operand)}`,
  );
  return demands.join(' and ');
}

/** `template` is what the rubric expects, before its placeholders are filled in. */
export function explained(failure: Failure, template: Wanted, scene: Scene): Explained {
  const { workflow, outcome, bindings } = scene;
  const {
    expected,
    got,
    hint,
    paths: [path = []],
  } = failure;
  const [key, subject = '', ...inner] = path;
  const node = failure.node ?? undefined;
  if (key === 'status' || key === 'error') {
    const cause = outcome.error && causesIn(workflow).find((problem) => problem.node?.name === node);
    const wanted = expected === 'success' ? '' : `, where ${failure.what} should ${demandOf(expected)}`;
    // A syntax error is told once.
    if (cause && cause.message.includes('stops the run'))
      return { node, message: cause.message, fix: fixOf(cause), isPlain: true };
    return withCause({ node, message: `${endOf(outcome)}${wanted}` }, cause);
  }
  if (key === 'modelCalls') {
    const times = ['not at all', 'once', 'twice'][got as number] ?? `${got as number} times`;
    return {
      node,
      message: `the model is asked ${times}, where the number of calls should ${demandOf(expected)}, and ${endOf(outcome)}`,
    };
  }
  if (key === 'prompts' && inner.length > 0) {
    const { node } = outcome.calls.filter((call) => scene.pick(`${subject}`).includes(call.node))[
      inner[0] as number
    ]!;
    const cause = causesIn(workflow).find((problem) => problem.node?.name === node);
    return withCause({ node, message: `the prompt of "${node}" does not hold what the model needs` }, cause);
  }
  if (key === 'skips')
    return {
      node: scene.pick(`${node}`)[0],
      message: `${inOwnNames(failure.what, scene)} runs, and should not${wayOf(scene)}`,
    };
  if (key === 'reaches' || (key === 'sent' && got === 0)) {
    const role =
      key === 'sent' ? template.sent![subject as number]!.node : template.reaches![subject as number]!;
    if (scene.pick(role).length === 0) return lacking(role, scene);
    return { node, message: inOwnNames(hint ?? `"${role}" is not reached`, scene), fix: openEnd(scene) };
  }
  if (key === 'rows' && inner.length < 2) return wrongRows(`${subject}`, failure, template, scene);

  const isCell = key === 'rows';
  const table = isCell ? bindings.get(`${subject}`) : undefined;
  const name = isCell ? writerOf(scene, table?.name) : node;
  const asked = `${path.at(-1)}`;
  const field = table?.columns.get(asked) ?? asked;
  const label = own(scene.rubric.labels ?? {}, asked);
  const demand = label ? `hold ${label}` : demandOf(expected);
  // The record may be a real person's, so its text is never repeated.
  const isPrivate = Object.entries(scene.rubric.record ?? {}).some(
    ([key, { invented }]) => invented && (key === asked || (got && got === scene.record[key])),
  );
  const held = isPrivate && got ? 'other text' : quoted(got);
  if (isCell && got === undefined)
    return {
      node: name,
      field,
      message: `no column of "${table?.name}" ${label ? `holds ${label}` : `is named ${asked}, or fits it: it should ${demand}`}`,
    };
  const what = isCell ? `${field} in "${table?.name}"` : inOwnNames(failure.what, scene);
  const message = `${what} should ${demand}${isObject(got) ? '' : `, and ${isCell || label ? 'holds' : 'is'} ${held}`}`;
  if (hint && !isCell)
    return { node, message: `${message}: ${inOwnNames(hint, scene)}`, fix: openEnd(scene) };
  const origin = originOf(workflow, routeTo(outcome, name), field, got);
  const isLiteral =
    !JSON.stringify(valueAt(template as Json, path) ?? '<').includes('<') && !isGiven(expected, scene.setup);
  if (origin) return mended({ node: origin.node.name, field, message }, origin, expected, isLiteral);
  return withCause(
    { node: name, field, message },
    causesIn(workflow).find((problem) => problem.node?.name === name),
  );
}

/** No enabled node is what a name in the rubric stands for. */
export function lacking(role: string, { rubric, workflow }: Scene): Explained {
  const node = deactivatedAs(rubric, role, workflow);
  const told = node
    ? {
        node,
        message: `"${node}" is deactivated, so the workflow has no "${role}" node`,
        fix: activating(node),
      }
    : { message: `the workflow has no "${role}" node` };
  return { ...told, missing: role };
}

const activating = (node: string): string => `"${node}" is deactivated: select it and press D.`;

/** Text that the scenario gives to the workflow is right for this run alone, so a student must not type it in. */
function isGiven(expected: Json, { input, replies, answers }: Setup): boolean {
  let isFound = false;
  forEachString([input, replies, answers] as Json, (text) => void (isFound ||= text === valueIn(expected)));
  return isFound;
}

/** A name in the rubric means nothing to a student who has a node for it. */
function inOwnNames(text: string, { rubric, pick }: Scene): string {
  const roles = new Set(rubric.cases.flatMap(({ checks }) => JSON.stringify(checks).match(/"[^"]+"/g) ?? []));
  return text.replace(/"([^"]+)"/g, (whole, name: string) => {
    const nodes = roles.has(whole) ? pick(name) : [];
    return nodes.length > 0 ? nodes.map((node) => `"${node}"`).join(' or ') : whole;
  });
}

function mended(told: Explained, origin: Origin, expected: Json, isLiteral: boolean): Explained {
  const { node, field, setting, before } = origin;
  const cause = causesIn(node.workflow).find(
    (problem) => problem.node === node && valueAt(node.workflow.json, problem.path) === setting,
  );
  const value = valueIn(expected);
  const isNamed = (held: Json | undefined, name: string): boolean =>
    field.startsWith(name) && held != null && fits(expected, held);
  const isExact =
    value !== undefined ||
    (isObject(expected) && Array.isArray(expected.oneOf) && !fits(expected, undefined));
  const expression =
    expressionFor(isLiteral && value !== undefined ? before.slice(-1) : before, isNamed) ??
    (isExact && !isLiteral ? expressionFor(before, (held) => fits(expected, held)) : undefined);
  const typed = expression
    ? `to ${expression}, as an Expression`
    : isLiteral && value !== undefined && `to ${quoted(value).replaceAll('"', '')}`;
  const fix = typed
    ? `Open "${node.name}" and set ${field} ${typed}.`
    : `Open "${node.name}" and check ${field}.`;
  const result = withCause({ ...told, fix, isPlain: isTypedIn(origin) }, cause);
  return typed ? { ...result, fix } : result;
}

function withCause(told: Explained, cause: Problem | undefined): Explained {
  return cause
    ? { ...told, message: `${told.message}: ${cause.message}`, fix: fixOf(cause), isPlain: true }
    : told;
}

function wrongRows(table: string, { expected, got }: Failure, template: Wanted, scene: Scene): Explained {
  const { outcome, bindings, rubric } = scene;
  const name = bindings.get(table)?.name ?? table;
  const rows = Array.isArray(got) ? got : [got];
  const writer = writerOf(scene, name);
  if (rows.length === 0 || !writer)
    return {
      node: outcome.route.at(-1)?.node,
      message: `${endOf(outcome)}, and no row is written to "${name}"`,
      fix: openEnd(scene),
    };
  const isCounted = Array.isArray(expected) && Array.isArray(own(template.rows ?? {}, table));
  const demand = !isCounted
    ? `, where the rows should ${demandOf(expected)}`
    : expected.length > 0
      ? `, and not ${expected.length}`
      : '';
  const filledIn = Object.keys(rows.at(-1) ?? {}).filter((column) => valueAt(rows.at(-1), [column]) != null);
  const share = (other: string): number =>
    filledIn.filter((column) => rubric.columns[other]!.includes(column)).length;
  const meant = Object.keys(rubric.columns).find(
    (other) => !bindings.has(other) && share(other) > share(table),
  );
  return {
    node: writer,
    message: `"${writer}" leaves ${rows.length === 1 ? 'a row' : `${rows.length} rows`} in "${name}"${demand}${meant ? '' : wayOf(scene)}`,
    fix: meant && `Open "${writer}" and choose the table "${meant}".`,
  };
}

/** The last turn that the run took, to end a sentence. */
function wayOf(scene: Scene): string {
  const turn = scene.outcome.route.findLast(({ outputs }) => outputs.length > 1);
  return turn ? `, after "${turn.node}" takes its "${branchOf(scene, turn)}" output` : '';
}

function branchOf({ workflow }: Scene, { node, outputs }: Step): string | undefined {
  const at = outputs.findIndex((items) => items.length > 0);
  const known = workflow.byName.get(node);
  return (known && outputLabel(known, at)) ?? `${at}`;
}

/** What to do if the run ends at an output that leads nowhere, or at a node that is switched off. */
function openEnd(scene: Scene): string | undefined {
  const {
    outcome: { route },
    workflow: { byName },
  } = scene;
  const off = route.find(({ node }) => byName.get(node)?.disabled);
  if (off) return activating(off.node);
  const last = route.at(-1);
  const node = last && byName.get(last.node);
  const at = last?.outputs.findIndex((items) => items.length > 0) ?? -1;
  if (!node || at < 0 || last.outputs.length < 2 || mainOutputs(node).some(({ output }) => output === at))
    return undefined;
  return `Connect the "${branchOf(scene, last)}" output of "${node.name}" to the next step.`;
}

export function writerOf({ workflow, outcome }: Scene, table: string | undefined): string | undefined {
  const writes = ({ node }: Step): boolean => {
    const known = workflow.byName.get(node);
    return !!known && !known.disabled && tableOf(known)?.name === table && 'columns' in known.parameters;
  };
  return table === undefined ? undefined : outcome.route.findLast(writes)?.node;
}

export function routeTo({ route }: Outcome, name: string | undefined): readonly Step[] {
  return route.slice(0, route.findLastIndex(({ node }) => node === name) + 1);
}

export function endOf({ error, status, route }: Outcome): string {
  if (error) return `"${error.node}" stops the run: ${error.message}`;
  return status === 'waiting'
    ? `the run waits for a person at "${route.at(-1)?.node}"`
    : `the run ends at "${route.at(-1)?.node}"`;
}
