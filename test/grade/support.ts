// Ways to grade a student's work.
import { stringify } from 'flatted';
import { toWorkflow } from '../../src/export/workflow.ts';
import { shippedRubric } from '../../src/grade/rubric/shipped.ts';
import { grade } from '../../src/grade/submission.ts';
import { uploadsIn } from '../../src/grade/uploads/files.ts';
import { runWorkflow } from '../../src/run/runner.ts';
import { Draft, type Loose } from '../support/lab.ts';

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
