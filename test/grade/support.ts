// Students' variations on our own export, and ways to grade them.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'flatted';
import { toWorkflow } from '../../src/export/workflow.ts';
import { shippedRubric } from '../../src/grade/rubric/shipped.ts';
import { grade } from '../../src/grade/submission.ts';
import { uploadsIn } from '../../src/grade/uploads/files.ts';
import { runWorkflow } from '../../src/run/runner.ts';
import { ROOT } from '../support/cli.ts';

// oxlint-disable-next-line typescript/no-explicit-any
export type Loose = any;

export const LESSON_PROSE = 'The paper seems relevant, so I would include it.';
export const AI = '@n8n/n8n-nodes-langchain.';

export const exportText = (name = 'lab') => readFileSync(join(ROOT, `workflows/${name}.json`), 'utf8');

export const fields = (values: Record<string, unknown>) => ({
  assignments: {
    assignments: Object.entries(values).map(([name, value]) => ({ name, value, type: typeof value })),
  },
});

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
    this.json = JSON.parse(exportText(name));
  }

  get text() {
    return JSON.stringify(this.json);
  }

  node(name: string): Loose {
    return this.json.nodes.find((node: Loose) => node.name === name);
  }

  /** Adds a node, or puts one in the place of its namesake. */
  put(name: string, type: string, parameters: object = {}, more: object = {}) {
    const typed = {
      type: type.includes('.') ? type : `n8n-nodes-base.${type}`,
      typeVersion: VERSIONS[type] ?? 1,
    };
    const node = { name, position: this.node(name)?.position ?? [0, 600], ...typed, parameters, ...more };
    this.json.nodes = [...this.json.nodes.filter((other: Loose) => other.name !== name), node];
    return this;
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

  attach(name: string, type: string, kind: string, host: string) {
    this.json.connections[name] = { [kind]: [[{ node: host, type: kind, index: 0 }]] };
    return this.put(name, AI + type);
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

export function gradeFiles(
  files: Record<string, string | Uint8Array | Draft>,
  strict = false,
  rubric = shippedRubric(),
) {
  const entries = Object.entries(files).map(([name, content]) => {
    const bytes = Buffer.from(content instanceof Draft ? content.text : content);
    return { name, path: name, size: bytes.length, read: async () => bytes };
  });
  return grade({ label: 'Student' }, uploadsIn(entries), { rubric, strict });
}

/** The verdict, and then each topic. */
export async function outcomeOf(work: Draft | Parameters<typeof gradeFiles>[0], strict = false) {
  const { submission } = await gradeFiles(work instanceof Draft ? { 'workflow.json': work } : work, strict);
  return [submission.verdict, ...new Set(submission.reasons.map(({ topic }) => topic))].join(' ');
}

export async function messagesOf(work: Draft | Parameters<typeof gradeFiles>[0]) {
  const { submission } = await gradeFiles(work instanceof Draft ? { 'workflow.json': work } : work);
  return submission.reasons.map(({ message }) => message);
}

/** An execution in the form that n8n's API gives, or that its editor does. */
export async function traceOf(
  draft: Draft,
  replies: Loose[],
  form: 'api' | 'editor' = 'api',
  edit?: (result: Loose) => unknown,
) {
  const { route, status, error } = await runWorkflow(toWorkflow(draft.json), { replies });
  const runData: Loose = {};
  route.forEach(({ node, outputs }, executionIndex) => {
    const main = outputs.map((items) => items.map((json) => ({ json })));
    (runData[node] ??= []).push({ executionIndex, data: { main } });
  });
  const data = {
    resultData: { runData, pinData: draft.json.pinData, error, lastNodeExecuted: route.at(-1)!.node },
  };
  edit?.(data.resultData);
  const saved = { status, mode: 'manual', workflowData: { ...draft.json, pinData: undefined } };
  return JSON.stringify(form === 'api' ? { ...saved, data } : { data: { ...saved, data: stringify(data) } });
}
