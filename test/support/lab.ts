// The lesson's workflow, and the edits that a student or a teammate makes to it.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fromSketch, type Sketch } from '../../src/nodes/sketch.ts';
import { nodeNamed } from './builder.ts';
import { ROOT } from './cli.ts';
import { editFields } from './nodes.ts';

// oxlint-disable-next-line typescript/no-explicit-any
export type Loose = any;

export const LESSON_PROSE = 'The paper seems relevant, so I would include it.';
export const AI = '@n8n/n8n-nodes-langchain.';

const shipped = (name: string) => readFileSync(join(ROOT, `workflows/${name}.json`), 'utf8');

export const LAB = shipped('lab');

/** The parameters of an Edit Fields node. */
export const fields = (values: Record<string, unknown>) => editFields(values).parameters;

const VERSIONS: Record<string, number> = {
  set: 3.4,
  code: 2,
  if: 2.2,
  filter: 2.2,
  switch: 3.2,
  wait: 1.1,
  splitInBatches: 3,
  webhook: 2,
};

/** An export, with the edits that a student makes in the editor. */
export class Draft {
  json: Loose;

  constructor(name = 'lab') {
    this.json = JSON.parse(shipped(name));
  }

  get text() {
    return JSON.stringify(this.json);
  }

  node(name: string): Loose {
    return nodeNamed(this.json, name);
  }

  /** Adds nodes as a sketch writes them. One with the name of an old node takes its place. */
  add(nodes: Sketch['nodes']) {
    const kept = this.json.nodes.filter(({ name }: Loose) => !Object.hasOwn(nodes, name));
    this.json.nodes = [...kept, ...(fromSketch({ nodes }).nodes as object[])];
    return this;
  }

  /** Adds one node, at the version that the lesson teaches. */
  put(name: string, type: string, parameters: Loose = {}, more: object = {}) {
    const position = this.node(name)?.position ?? [0, 600];
    return this.add({ [name]: { type, typeVersion: VERSIONS[type] ?? 1, position, parameters, ...more } });
  }

  /** Replaces what an output leads to. */
  wire(from: string, output: number, ...targets: string[]) {
    const { main } = (this.json.connections[from] ??= { main: [] });
    main[output] = targets.map((node) => ({ node, type: 'main', index: 0 }));
    return this;
  }

  insertAfter(from: string, name: string, type: string, parameters: object = {}, output = 0) {
    const next = this.json.connections[from]?.main[output]?.map(({ node }: Loose) => node) ?? [];
    return this.put(name, type, parameters)
      .wire(from, output, name)
      .wire(name, 0, ...next);
  }

  connect(subNode: string, kind: string, host: string) {
    this.json.connections[subNode] = { [kind]: [[{ node: host, type: kind, index: 0 }]] };
    return this;
  }

  attach(name: string, type: string, kind: string, host: string) {
    return this.connect(name, kind, host).put(name, AI + type);
  }

  /** Puts a node that is no model in a model's place. */
  standIn(attempt: number, type: string, parameters: object) {
    const name = `Model Attempt ${attempt}`;
    const uses = this.json.connections['OpenAI Chat Model'].ai_languageModel;
    uses[0] = uses[0].filter(({ node }: Loose) => node !== name);
    return this.put(name, type, parameters);
  }

  set(node: string, field: string, value: unknown) {
    this.node(node).parameters.assignments.assignments.find(({ name }: Loose) => name === field).value =
      value;
    return this;
  }

  pin(node: string, ...items: object[]) {
    this.json.pinData[node] = items.map((json) => ({ json }));
    return this;
  }

  change(node: string, change: (node: Loose) => unknown) {
    change(this.node(node));
    return this;
  }

  editCode(attempt: number, old: string | RegExp, now: string) {
    const { parameters } = this.node(`Validate Attempt ${attempt}`);
    const edited = parameters.jsCode.replace(old, () => now);
    if (edited === parameters.jsCode) throw new Error(`the validator has no ${String(old)}`);
    parameters.jsCode = edited;
    return this;
  }

  replaceAll(names: Record<string, string>) {
    const pattern = new RegExp(
      Object.keys(names)
        .map((name) => name.replace('?', '\\?'))
        .join('|'),
      'g',
    );
    this.json = JSON.parse(this.text.replace(pattern, (name) => names[name]!));
    return this;
  }
}

export const lab = () => new Draft();
