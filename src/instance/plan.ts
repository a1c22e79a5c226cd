import type { Workflow } from '../export/workflow.ts';
import type { Environment } from '../project/environments.ts';
import type { ExportFile, LinkedExports } from '../project/linked-exports.ts';
import type { Instance } from './abilities.ts';
import { isForbidden, type Api } from './api.ts';
import { bind } from './bindings.ts';
import { resembles, withName } from './identity.ts';
import { bindingsFor } from './links.ts';
import { withSecretsOf } from './secrets.ts';
import { recordFor, type Pushed, type RecordSlot } from './record.ts';
import { planTables, type TablePlan } from './tables.ts';
import { tagsToSet } from './tags.ts';
import { fetchWorkflow, type StoredWorkflow } from './workflows.ts';

/** Where a push goes, and with which files. */
export interface Destination extends Instance {
  readonly environment: Environment;
  /** The environment's `instance` in the record. */
  readonly key: string;
  readonly exports: LinkedExports;
  /** All that are pushed. */
  readonly files: readonly ExportFile[];
}

/** Everything that a push of one file would do. Making it changes nothing. */
export interface Plan extends Destination {
  readonly file: ExportFile;
  /** The file's workflow, bound to the environment. */
  readonly workflow: Workflow;
  readonly name: string;
  readonly record: RecordSlot;
  /** The file's last push, perhaps under another file name. */
  readonly last: Pushed | undefined;
  /** The workflow that this file became. */
  readonly stored: StoredWorkflow | undefined;
  readonly tables: readonly TablePlan[];
  /** Undefined if they stay as they are. */
  readonly tags: readonly string[] | undefined;
}

/** `earlier` are the plans that will be carried out before this one. */
export async function planPush(
  destination: Destination,
  file: ExportFile,
  earlier: readonly Plan[] = [],
): Promise<Plan> {
  const { api, key, exports } = destination;
  const bound = bind(withName(file.workflow, file.path), bindingsFor(file.path, destination, exports));
  const name = bound.name!;
  const record = recordFor(key, file.path);
  const { last, stored } = record.last
    ? { last: record.last, stored: await fetchWorkflow(api, record.last.id) }
    : await beforeRename(api, record, bound, name);
  const workflow = withSecretsOf(stored?.workflow, bound);
  const tables = await planTables(
    destination,
    workflow,
    stored?.projectId,
    earlier.flatMap((plan) => plan.tables),
  );
  const tags = tagsToSet(workflow, stored?.workflow, last?.tags);
  return { ...destination, file, workflow, name, record, last, stored, tables, tags };
}

/** A file that is new to the record continues one that is gone, if just one of those became such a workflow. */
async function beforeRename(
  api: Api,
  record: RecordSlot,
  workflow: Workflow,
  name: string,
): Promise<Pick<Plan, 'last' | 'stored'>> {
  const matches: Pick<Plan, 'last' | 'stored'>[] = [];
  for (const last of record.orphans) {
    const stored = await fetchWorkflow(api, last.id).catch((error: unknown) => {
      if (isForbidden(error)) return undefined;
      throw error;
    });
    if (stored?.workflow.name !== name || stored.workflow.json.isArchived) continue;
    if (resembles(workflow, stored.workflow)) matches.push({ last, stored });
  }
  return matches.length === 1 ? matches[0]! : { last: undefined, stored: undefined };
}
