// Holds one run against one of the rubric's checks.
import { isObject, own, type JsonObject } from '../common/json.ts';
import type { WorkflowNode } from '../export/workflow.ts';
import { judge } from '../scenario/judge.ts';
import {
  endOf,
  explained,
  lacking,
  quoted,
  routeTo,
  writerOf,
  type Explained,
  type Scene,
} from './feedback.ts';
import { isTypedIn, originOf } from './origin.ts';
import { filled } from './record.ts';
import { mayBe } from './roles.ts';
import type { Case, Check } from './rubric/rubric.ts';
import type { Wanted } from './rubric/schema.ts';
import { boundByRow, boundRows, rowPatternsIn, type Binding } from './tables.ts';

/** Its rows have the rubric's names. */
export interface Evidence extends Scene {
  /** For placeholders. */
  readonly values: JsonObject;
  /** Whether the prompt of a node's call is known. */
  readonly hasPrompt: (node: string) => boolean;
}

/** `<reply 1>` is the first reply of the run, and `<Orders.total>` a cell of that table's last row. */
export function evidenceOf(scene: Omit<Evidence, 'values'>, given: JsonObject): Evidence {
  const { rubric, outcome, bindings } = scene;
  const rows = boundRows(outcome.rows, bindings);
  const values = { ...given };
  for (let at = 0; at < MOST_REPLIES; at++)
    values[`reply ${at + 1}`] = (outcome.calls[at]?.reply ?? '') as string;
  for (const [table, columns] of Object.entries(rubric.columns))
    for (const column of columns) values[`${table}.${column}`] = own(rows, table)?.at(-1)?.[column] ?? '';
  return { ...scene, outcome: { ...outcome, rows }, values };
}

const MOST_REPLIES = 9;

/** Which of the student's tables is `table`, by the row that a case wants in it. `rows` have the student's names. */
export function bindingIn(
  { checks }: Case,
  table: string,
  rows: Scene['outcome']['rows'],
  evidence: Evidence,
): Binding | undefined {
  const lastRows = checks.map(({ expect }) =>
    rowPatternsIn(filled(expect, evidence.values, 'expect'), table).at(-1),
  );
  const wanted = Object.assign({}, ...lastRows.toReversed()) as JsonObject;
  const telling = Object.keys(wanted).filter((column) => {
    const cell = wanted[column];
    const value = isObject(cell) ? cell.asText : cell;
    return value !== undefined && !Object.values(evidence.record).includes(value);
  });
  return boundByRow(table, wanted, telling, rows, evidence.bindings);
}

export interface Fault extends Explained {
  /** The key of `expect` that does not hold. */
  readonly key: string;
}

export function faultsOf({ expect, never, unless }: Check, evidence: Evidence): Fault[] {
  const faults = failuresOf(expect, evidence);
  const { outcome } = evidence;
  if (never && failuresOf(never, evidence).length === 0)
    faults.push(() => ({
      key: 'status',
      node: outcome.error?.node ?? outcome.route.at(-1)?.node,
      message: endOf(outcome),
    }));
  if (faults.length === 0 || (unless && failuresOf(unless, evidence).length === 0)) return [];
  return faults.map((explain) => explain());
}

/** Whether what a check forbids would have happened, if `node` were of the kinds that it may be. */
export function mayForbid(
  { expect: { skips }, ...check }: Check,
  node: WorkflowNode,
  evidence: Evidence,
): boolean {
  const pick = (name: string): string[] => [
    ...evidence.pick(name),
    ...(mayBe(evidence.rubric, name, node) ? [node.name] : []),
  ];
  return faultsOf({ ...check, expect: skips ? { skips } : {} }, { ...evidence, pick }).length > 0;
}

/** Explaining one takes lint's analyses, so that is left until it is known to count. */
function failuresOf(template: Wanted, evidence: Evidence): (() => Fault)[] {
  const { workflow, outcome, bindings, pick, values, hasPrompt } = evidence;
  const { has = [], lacks = [], computed = {}, spelled = [], ...expect } = filled(template, values, 'expect');
  const status = expect.status ?? (expect.error ? 'error' : (outcome.status as Wanted['status']));
  const failures = judge({ ...expect, status }, outcome, workflow, pick).filter(({ paths }) => {
    const [key, role, at] = paths[0]!;
    const call =
      key === 'prompts' && outcome.calls.filter(({ node }) => pick(`${role}`).includes(node))[at as number];
    return !call || hasPrompt(call.node);
  });
  const typed = Object.entries(computed).flatMap(([table, columns]) =>
    columns.flatMap((column) => {
      const binding = bindings.get(table);
      const cell = own(outcome.rows, table)?.at(-1)?.[column];
      const route = routeTo(outcome, writerOf(evidence, binding?.name));
      const origin = originOf(workflow, route, binding?.columns.get(column) ?? column, cell);
      if (!origin || !isTypedIn(origin)) return [];
      const {
        node: { name: node },
        field,
      } = origin;
      return { node, field, message: `${field} in "${node}" is the fixed text ${quoted(cell)}` };
    }),
  );
  const respelled = spelled.flatMap((table) => {
    const columns = bindings.get(table)?.name === table ? [...bindings.get(table)!.columns] : [];
    const node = writerOf(evidence, table);
    return columns.map(([column, field]) => ({
      node,
      field,
      message: `the column ${column} of "${table}" is spelled ${field}`,
    }));
  });
  const others: Explained[] = [
    ...has.flatMap((role) => (pick(role).length > 0 ? [] : { ...lacking(role, evidence), field: role })),
    ...lacks.flatMap((role) =>
      pick(role).map((node) => ({ node, message: `the workflow has the ${role} node "${node}"` })),
    ),
    ...typed,
    ...respelled,
  ];
  return [
    ...failures.map((failure) => () => ({
      ...explained(failure, template, evidence),
      key: `${failure.paths[0]![0]}`,
    })),
    ...others.map((fault) => () => ({ ...fault, key: 'workflow', isPlain: true })),
  ];
}
