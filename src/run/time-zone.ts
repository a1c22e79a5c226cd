// n8n has two zones: the workflow's, for Luxon, and its server's, for JavaScript's own `Date`.
import { valueAt } from '../common/json.ts';
import type { Workflow } from '../export/workflow.ts';

/** n8n's own default, unless the workflow has a time zone. */
export function timeZoneOf({ json }: Workflow): string {
  const zone = valueAt(json, ['settings', 'timezone']);
  return typeof zone === 'string' && zone !== 'DEFAULT' ? zone : 'America/New_York';
}

/** Does synchronous work in UTC, as n8n's Docker image does. QuickJS, `Intl` and n8n's own logic all ask the process. */
export function inServerZone<T>(work: () => T): T {
  const { TZ } = process.env;
  if (TZ === 'UTC') return work();
  process.env.TZ = 'UTC';
  try {
    return work();
  } finally {
    if (TZ === undefined) delete process.env.TZ;
    else process.env.TZ = TZ;
  }
}
