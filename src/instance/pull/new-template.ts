import { parse } from 'node:path';
import { toTemplate } from '../../builder/import/import.ts';
import type { JsonObject } from '../../common/json.ts';
import { UserError } from '../../common/user-error.ts';
import { toWorkflow } from '../../export/workflow.ts';
import { isFile } from '../../builder/templates/templates.ts';
import type { Pulled } from './pull.ts';

/** A new export as a template in its place. */
export async function asTemplate(pulled: Pulled, path: string): Promise<Pulled> {
  if (isFile(path)) throw new UserError(`${path} exists, and has no default export`);
  if (pulled.hasSecrets)
    throw new UserError(
      'it holds a secret, which must not go into source: move it into an n8n credential, or adopt it as an export',
    );
  const [text] = pulled.writes.values();
  const source = await toTemplate(toWorkflow(JSON.parse(text!) as JsonObject), parse(path).name);
  return { ...pulled, writes: new Map([[path, source]]) };
}
