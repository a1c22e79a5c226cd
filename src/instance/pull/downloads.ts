// A workflow that was downloaded from n8n has what `push` bound in it, which a comparison with its export must not show.
import type { Workflow } from '../../export/workflow.ts';
import { environmentsIn } from '../../project/environments.ts';
import { LinkedExports } from '../../project/linked-exports.ts';
import type { Settings } from '../../project/settings.ts';
import { withName } from '../identity.ts';
import { bindingsFor } from '../links.ts';
import { entriesOf } from '../record.ts';
import { isKeyOf } from '../target.ts';
import { unbind } from './unbind.ts';

/** The download in the terms of the export at `path`. Undefined unless the record says that it came from there. */
export function unboundDownload(
  download: Workflow,
  path: string,
  file: Workflow,
  { config }: Settings,
): Workflow | undefined {
  const entry = entriesOf(path).find(({ id }) => id === download.json.id);
  if (!entry) return undefined;
  const environment = environmentsIn(config).find((one) => isKeyOf(entry.instance, one)) ?? {};
  const bindings = bindingsFor(path, { environment, key: entry.instance }, new LinkedExports());
  const named = withName(file, path);
  return unbind(download, named, bindings, { withSecrets: true, hasManualTables: !!entry.manualTables });
}
