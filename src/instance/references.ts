// n8n stores a reference to another workflow without checking it. A wrong error workflow then fails in silence.
import { z } from 'zod';
import { referredName } from '../export/placeholders.ts';
import type { Workflow } from '../export/workflow.ts';
import { behaviourOf } from '../nodes/describe.ts';
import { withValues } from '../project/environments.ts';
import { isExpression } from '../script/segments.ts';
import { isForbidden, type Api } from './api.ts';
import type { Plan } from './plan.ts';
import { recordFor } from './record.ts';
import { settingsOf } from './settings.ts';
import { fetchWorkflow } from './workflows.ts';

interface Reference {
  readonly id: string;
  /** The start of a sentence that the id completes. */
  readonly subject: string;
}

export async function referenceObjections(plan: Plan): Promise<string[]> {
  const objections: string[] = [];
  for (const { id, subject } of referencesIn(plan.file.workflow)) {
    const fault = await faultOf(plan, id);
    if (fault) objections.push(`${subject} "${referredName(id) ?? id}", ${fault}`);
  }
  return objections;
}

export function referencesIn(workflow: Workflow): Reference[] {
  const { errorWorkflow } = settingsOf(workflow);
  const calls = workflow.steps.flatMap((node): Reference[] => {
    const id = behaviourOf(node).subWorkflow?.id;
    return !id || isExpression(id) ? [] : [{ id, subject: `"${node.name}" runs the workflow` }];
  });
  return typeof errorWorkflow === 'string'
    ? [{ id: errorWorkflow, subject: 'the error workflow is' }, ...calls]
    : calls;
}

async function faultOf(
  { api, key, environment, exports, file, files }: Plan,
  id: string,
): Promise<string | undefined> {
  const [referred, other] = exports.matching(id, file.path);
  if (other) return `which is in both ${referred!.path} and ${other.path}: rename one, or delete it`;
  if (referred && files.includes(referred)) return undefined;
  const pushed = referred && recordFor(key, referred.path).last?.id;
  const notPushed = referred && `which is not in this environment: push ${referred.path} with it`;
  if (pushed) return faultInN8n(api, pushed, () => notPushed);
  if (referredName(id) !== undefined)
    return notPushed ?? 'but no export of that name lies with this one: run `flowlatch build`';
  const { id: chosen } = withValues({ id }, environment) as { id: string };
  if (environment.prefix && chosen === id)
    return (
      notPushed ??
      `which may be another environment's: use reference() or \`flowlatch pull\` to make it one of the project, or put an env() value there`
    );
  return faultInN8n(api, chosen, async () => {
    const namesake = await idOfName(api, chosen);
    if (namesake) return `but n8n takes an id there, and no name: write "${namesake}"`;
    return (
      notPushed ??
      'but no workflow on this instance has that id: push that one first, and write the id from its link'
    );
  });
}

async function faultInN8n(
  api: Api,
  id: string,
  ifMissing: () => string | undefined | Promise<string>,
): Promise<string | undefined> {
  try {
    const target = /^[\w-]+$/.test(id) ? await fetchWorkflow(api, id) : undefined;
    if (target) return target.workflow.json.isArchived ? 'which is archived in n8n: unarchive it' : undefined;
  } catch (error) {
    // A workflow may run one that its author cannot open.
    if (isForbidden(error)) return undefined;
    throw error;
  }
  return ifMissing();
}

/** Outside a manual run, n8n 2 runs only the published version of a sub-workflow or an error workflow. */
export async function referenceAdvice(api: Api, saved: Workflow): Promise<string[]> {
  const advice = new Set<string>();
  for (const { id } of referencesIn(saved)) {
    const { name, json } = (await fetchWorkflow(api, id).catch(() => undefined))?.workflow ?? {};
    if (json?.activeVersionId === null && id !== saved.json.id)
      advice.add(
        `publish "${name}" before this one: outside a manual run, n8n 2 calls only a published workflow`,
      );
  }
  return [...advice];
}

async function idOfName(api: Api, name: string): Promise<string | undefined> {
  const schema = z.object({ id: z.string(), name: z.string() });
  // The id only improves the message, and the key may lack the scope to list workflows.
  const found = await api.list(schema, '/workflows', { name }).catch(() => []);
  return found.find((workflow) => workflow.name === name)?.id;
}
