// Edits of the lesson's workflow as values, for the rows of a table of tests.
import { isObject } from '../../../src/common/json.ts';
import type { LintOptions } from '../../../src/lint/lint.ts';
import { lab, type Draft } from '../../support/lab.ts';
import { findingsIn } from '../../support/lint.ts';

type Edit = (draft: Draft) => unknown;

/** The nodes that one rule reports after the edits. */
export function reportedInLab(rule: string, edits: Edit[], options?: LintOptions) {
  const draft = lab();
  for (const edit of edits) edit(draft);
  return findingsIn(rule, draft.text, options).map(({ node }) => node);
}

export const put =
  (nodes): Edit =>
  (draft) =>
    draft.add(nodes);

/** Makes `to` all that an output such as `Valid?:1` leads to. */
export function wire(outlet: string, ...to: string[]): Edit {
  const [from, output = 0] = outlet.split(':');
  return (draft) => draft.wire(from!, Number(output), ...to);
}

export const attach =
  (subNode: string, kind: string, host: string): Edit =>
  (draft) =>
    draft.connect(subNode, kind, host);

/** Changes a node's settings, and those of its `parameters` that are given. */
export const set =
  (name: string, { parameters, ...settings }: Record<string, unknown>): Edit =>
  (draft) => {
    const node = Object.assign(draft.node(name), settings);
    if (isObject(parameters)) Object.assign(node.parameters, parameters);
  };

/** Replaces a text throughout the parameters of the nodes whose names start with `prefix`. */
export const swap =
  (prefix: string, before: string, after: string): Edit =>
  ({ json: { nodes } }) => {
    const chosen = nodes.filter(({ name }) => name.startsWith(prefix));
    if (!JSON.stringify(chosen).includes(before)) throw new Error(`no "${before}" in ${prefix}`);
    const replace = (_, value) => (typeof value === 'string' ? value.replaceAll(before, () => after) : value);
    for (const node of chosen) node.parameters = JSON.parse(JSON.stringify(node.parameters, replace));
  };

/** Gives both validators this code. */
export const validators =
  (jsCode: string): Edit =>
  (draft) => {
    for (const attempt of [1, 2]) set(`Validate Attempt ${attempt}`, { parameters: { jsCode } })(draft);
  };

/** Calls the verdict by a name that says nothing in English. */
export const inGerman: Edit[] = [
  validators(`try {
    const record = JSON.parse($json.raw);
    if (record.item_id !== $json.item_id) throw new Error('falsche Kennung');
    return { ...$json, gueltig: true, reason: 'OK', record };
  } catch (fehler) {
    return { ...$json, gueltig: false, reason: fehler.message, record: null };
  }`),
  swap('Attempt', '$json.valid', '$json.gueltig'),
];
