// n8n stores a reference to another workflow without checking it. A wrong error workflow then fails in silence.
import { z } from 'zod';
import type { Workflow } from '../export/workflow.ts';
import { behaviourOf } from '../nodes/describe.ts';
import { calledWorkflow } from '../nodes/sub-workflow.ts';
import { isExpression } from '../script/segments.ts';
import { isForbidden, type Api } from './api.ts';
import { settingsOf } from './settings.ts';
import { fetchWorkflow } from './workflows.ts';

interface Reference {
  readonly id: string;
  /** The start of a sentence that the id completes. */
  readonly subject: string;
  readonly isToItself?: boolean;
}

export async function referenceObjections(api: Api, workflow: Workflow): Promise<string[]> {
  const objections: string[] = [];
  for (const reference of referencesIn(workflow)) {
    const fault = await faultOf(api, reference);
    if (fault) objections.push(`${reference.subject} "${reference.id}", ${fault}`);
  }
  return objections;
}

function referencesIn(workflow: Workflow): Reference[] {
  const { errorWorkflow } = settingsOf(workflow);
  const calls = workflow.steps.flatMap((node): Reference[] => {
    const id = behaviourOf(node).subWorkflow?.id;
    if (!id || isExpression(id)) return [];
    return [
      { id, subject: `"${node.name}" runs the workflow`, isToItself: calledWorkflow(node) === workflow },
    ];
  });
  return typeof errorWorkflow === 'string'
    ? [{ id: errorWorkflow, subject: 'the error workflow is' }, ...calls]
    : calls;
}

async function faultOf(api: Api, { id, isToItself }: Reference): Promise<string | undefined> {
  try {
    const target = /^[\w-]+$/.test(id) ? await fetchWorkflow(api, id) : undefined;
    if (target) return target.workflow.json.isArchived ? 'which is archived in n8n: unarchive it' : undefined;
  } catch (error) {
    // A workflow may run one that its author cannot open.
    if (isForbidden(error)) return undefined;
    throw error;
  }
  if (isToItself) return 'which is its own id on another instance: use the expression {{ $workflow.id }}';
  const namesake = await idOfName(api, id);
  return namesake
    ? `but n8n takes an id there, and no name: write "${namesake}"`
    : 'but no workflow on this instance has that id: push that one first, and write the id from its link';
}

async function idOfName(api: Api, name: string): Promise<string | undefined> {
  const schema = z.object({ id: z.string(), name: z.string() });
  // The id only improves the message, and the key may lack the scope to list workflows.
  const found = await api.list(schema, '/workflows', { name }).catch(() => []);
  return found.find((workflow) => workflow.name === name)?.id;
}
