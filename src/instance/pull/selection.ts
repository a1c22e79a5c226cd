// Which of an instance's workflows a pull is about.
import { join } from 'node:path';
import { z } from 'zod';
import { UserError } from '../../common/user-error.ts';
import { unprefixed } from '../../project/environments.ts';
import { isForbidden, type Api } from '../api.ts';
import { recordNear } from '../record.ts';
import { tagsOf } from '../tags.ts';
import type { Target } from '../target.ts';
import { workflowSchema, type StoredWorkflow } from '../workflows.ts';

export interface Selection {
  /** A workflow needs all of these. */
  readonly tag?: readonly string[];
  /** Its name or its id. */
  readonly project?: string;
}

/** Page by page, those that are not archived, nor another environment's. `out` is where their files go. */
export async function* workflowsOf(
  { api, environment, key, others }: Target,
  { tag: tags = [], project }: Selection,
  out: string,
): AsyncIterable<StoredWorkflow[]> {
  const idsIn = (instance: string): string[] =>
    recordNear(instance, join(out, 'workflow.json')).entries.map(({ id }) => id);
  const [own, foreign] = [new Set(idsIn(key)), new Set(others.flatMap((other) => idsIn(other.key)))];
  const belongs = ({ id, workflow: { name = '' } }: StoredWorkflow): boolean =>
    own.has(id) ||
    (!foreign.has(id) &&
      unprefixed(name, environment) !== undefined &&
      !others.some((other) => other.environment.prefix && unprefixed(name, other.environment) !== undefined));
  const isWanted = (stored: StoredWorkflow): boolean =>
    !stored.workflow.json.isArchived &&
    belongs(stored) &&
    tags.every((tag) => tagsOf(stored.workflow).includes(tag));
  // n8n splits its filter at commas, and versions differ in whether a workflow needs all of the tags.
  const narrowing = tags.find((tag) => !tag.includes(','));
  const filter = {
    ...(narrowing && { tags: narrowing }),
    ...(project && { projectId: await projectIdOf(api, project) }),
  };
  for await (const page of api.pages(workflowSchema, '/workflows', filter)) yield page.filter(isWanted);
}

async function projectIdOf(api: Api, given: string): Promise<string> {
  // Listing projects takes a licence and an owner's key, and an id needs neither.
  const projects = await api
    .list(z.object({ id: z.string(), name: z.string() }), '/projects')
    .catch((error: unknown) => {
      if (isForbidden(error)) return undefined;
      throw error;
    });
  const [found, other] = projects?.filter(({ id, name }) => id === given || name === given) ?? [];
  if (found && !other) return found.id;
  if (!projects && /^[A-Za-z\d]{16}$/.test(given)) return given;
  const why = projects
    ? `n8n has ${other ? 'several projects' : 'no project'} called "${given}"`
    : 'this key cannot list projects';
  throw new UserError(`${why}: give --project the id from the project's address, which follows /projects/`);
}

/** Takes an id, or the address of a workflow in the editor. */
export function idIn(given: string): string {
  return /\/workflow\/([\w-]+)/.exec(given)?.[1] ?? given.trim();
}
