import { readFileSync } from 'node:fs';
import { isObject } from '../../src/common/json.ts';
import { lint, type LintOptions } from '../../src/lint/lint.ts';
import { fromSketch } from '../../src/nodes/sketch.ts';
import { nodeNamed } from './builder.ts';

/** Small edits of the lesson's workflow, of the kind that a student or a teammate makes. */
export type Edit = (workflow) => void;

const LAB = readFileSync(new URL('../../workflows/lab.json', import.meta.url), 'utf8');

/** The nodes that one rule reports after the edits. */
export function reportedInLab(rule: string, edits: Edit[], options?: LintOptions) {
  const workflow = JSON.parse(LAB);
  for (const edit of edits) edit(workflow);
  const { findings, error } = lint(JSON.stringify(workflow), options);
  if (error) throw new Error(error);
  return findings.filter((finding) => finding.rule === rule).map(({ node }) => node);
}

/** Adds nodes as a sketch writes them. One with the name of an old node takes its place. */
export const put =
  (nodes): Edit =>
  (workflow) => {
    const kept = workflow.nodes.filter(({ name }) => !Object.hasOwn(nodes, name));
    workflow.nodes = [...kept, ...(fromSketch({ nodes }).nodes as object[])];
  };

/** Makes `to` all that an output such as `Valid?:1` leads to. */
export const wire =
  (outlet: string, ...to: string[]): Edit =>
  ({ connections }) => {
    const [from, output = 0] = outlet.split(':');
    const { main } = (connections[from!] ??= { main: [] });
    main[output] = to.map((node) => ({ node, type: 'main', index: 0 }));
  };

export const attach =
  (subNode: string, kind: string, host: string): Edit =>
  ({ connections }) => {
    connections[subNode] = { [kind]: [[{ node: host, type: kind, index: 0 }]] };
  };

/** Changes a node's settings, and those of its `parameters` that are given. */
export const set =
  (name: string, { parameters, ...settings }: Record<string, unknown>): Edit =>
  (workflow) => {
    const node = Object.assign(nodeNamed(workflow, name), settings);
    if (isObject(parameters)) Object.assign(node.parameters, parameters);
  };

/** Replaces a text throughout the parameters of the nodes whose names start with `prefix`. */
export const swap =
  (prefix: string, before: string, after: string): Edit =>
  ({ nodes }) => {
    const chosen = nodes.filter(({ name }) => name.startsWith(prefix));
    if (!JSON.stringify(chosen).includes(before)) throw new Error(`no "${before}" in ${prefix}`);
    const replace = (_, value) => (typeof value === 'string' ? value.replaceAll(before, () => after) : value);
    for (const node of chosen) node.parameters = JSON.parse(JSON.stringify(node.parameters, replace));
  };

/** Gives both validators this code. */
export const validators =
  (jsCode: string): Edit =>
  (workflow) => {
    for (const attempt of [1, 2]) set(`Validate Attempt ${attempt}`, { parameters: { jsCode } })(workflow);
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
