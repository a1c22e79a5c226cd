// Measures the share of a folder of exports that runs with nothing unsupported, given answers, and lists what stops the rest.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isObject, objectsIn, type Json, type JsonObject } from '../src/common/json.ts';
import { UserError } from '../src/common/user-error.ts';
import { readExport, workflowsIn } from '../src/export/read.ts';
import { toWorkflow, type Workflow } from '../src/export/workflow.ts';
import { describe } from '../src/nodes/describe.ts';
import { blankAnswerFor } from '../src/run/answers/entry.ts';
import { runWorkflow } from '../src/run/runner.ts';
import type { Answer, AnswerRequest, ModelRequest, Reply, RunResult } from '../src/run/types.ts';

function sampleOf(schema: Json | undefined): Json {
  if (!isObject(schema)) return 'text';
  const [choice] = objectsIn(schema.anyOf ?? schema.oneOf);
  if (choice) return sampleOf(choice[0]);
  if (Array.isArray(schema.enum)) return schema.enum[0] ?? null;
  const samples: Record<string, () => Json> = {
    object: () =>
      Object.fromEntries(
        Object.entries(schema.properties ?? {}).map(([name, field]) => [name, sampleOf(field as Json)]),
      ),
    array: () => Array.from({ length: Number(schema.minItems ?? 1) }, () => sampleOf(schema.items)),
    number: () => schema.minimum ?? 1,
    integer: () => schema.minimum ?? 1,
    boolean: () => true,
    null: () => null,
  };
  return samples[[schema.type].flat()[0] as string]?.() ?? 'text';
}

/** Calls each tool once, and then gives what the format asks for. */
function reply({ tools = [], toolUses = [], format }: ModelRequest): Reply {
  const calls = tools.map(({ name, parameters }) => ({
    tool: name,
    input: sampleOf(parameters) as JsonObject,
  }));
  const isFinal = ({ tool }: { tool: string }): boolean => tool === 'format_final_json_response';
  const others = calls.filter((call) => !isFinal(call));
  if (toolUses.length === 0 && others.length > 0) return others;
  return calls.find(isFinal) ?? JSON.stringify(format?.schema ? sampleOf(format.schema) : {});
}

function runOnce(workflow: Workflow): Promise<RunResult> {
  const answers = ({ node: name }: AnswerRequest): Answer => {
    const node = workflow.byName.get(name);
    if (!node) return {};
    const { trigger, question } = describe(node);
    if (trigger) return { chatInput: 'text', sessionId: '1', body: {}, query: {}, headers: {} };
    return question ? { data: { approved: true } } : blankAnswerFor(node);
  };
  return runWorkflow(workflow, { answers, replies: reply, limits: { steps: 300, seconds: 1 } });
}

/** Made-up answers fail many nodes. The second run goes on after each failure, so that it reaches the nodes behind them. */
async function endingsOf(workflow: Workflow): Promise<RunResult[]> {
  const first = await runOnce(workflow);
  if (first.status === 'unsupported') return [first, first];
  const nodes = workflow.nodes.map(({ json }) => ({
    ...json,
    onError: 'continueRegularOutput',
    alwaysOutputData: true,
  }));
  return [first, await runOnce(toWorkflow({ ...workflow.json, nodes }))];
}

const [folder = '.'] = process.argv.slice(2);
const tally = new Map<string, string[]>();
const note = (what: string, file: string): void => void tally.set(what, [...(tally.get(what) ?? []), file]);
const files = readdirSync(folder).filter((name) => name.endsWith('.json'));
let [runs, runsOn] = [0, 0];

for (const file of files) {
  try {
    const [workflow] = workflowsIn(readExport(readFileSync(join(folder, file))));
    if (!workflow) throw new UserError('no workflow');
    const [first, second] = await endingsOf(workflow);
    note(`ends as ${first!.status}`, file);
    if (!first!.unsupported) runs++;
    if (second!.unsupported) note(`stopped by ${second!.unsupported.feature}`, file);
    else runsOn++;
  } catch (error) {
    note(
      error instanceof UserError ? `refused: ${error.message.split(':')[0]}` : `crashed: ${String(error)}`,
      file,
    );
  }
}

console.log(
  `Of ${files.length} exports, ${runs} meet nothing unsupported, and ${runsOn} also when they go on after errors.`,
);
for (const [what, names] of [...tally].sort((a, b) => b[1].length - a[1].length))
  console.log(`${String(names.length).padStart(5)}  ${what}  (${names[0]})`);
