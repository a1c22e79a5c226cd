// Counts the findings that a config and a baseline keep out of a report.
import { groupBy } from '../common/group-by.ts';
import type { ExportDocument } from '../export/read.ts';
import type { Workflow } from '../export/workflow.ts';
import type { Finding } from './finding.ts';
import type { Circumstances } from './grounds.ts';
import { milder, runRules, stands, type Reported, type RuleOptions } from './problems.ts';

/** A finding of the preset that a config hides, or reports with a milder severity. */
export interface Changed {
  readonly workflow: Workflow | undefined;
  readonly is: 'hidden' | 'lowered';
}

/** A rule that is off reports nothing, and nor does one on an allowed node, so the preset is run by itself too. */
export function changedByConfig(
  document: ExportDocument,
  reported: Reported[],
  options: RuleOptions,
): Changed[] {
  const { preset, rules = {}, allows } = options;
  const changesRules = !!allows || Object.keys(rules).length > 0;
  if (!changesRules && reported.every(stands)) return [];
  const keyOf = ({ rule, base, problem }: Reported): string => JSON.stringify([rule.id, base, problem.path]);
  const byKey = groupBy(reported, keyOf);
  const ignored = reported.filter((one) => !stands(one));
  const changed = ignored.map(({ workflow }): Changed => ({ workflow, is: 'hidden' }));
  for (const usual of changesRules ? runRules(document, { preset }) : []) {
    const now = byKey.get(keyOf(usual))?.shift();
    if (!now) changed.push({ workflow: usual.workflow, is: 'hidden' });
    else if (stands(now) && milder(usual.severity, now.severity) !== usual.severity)
      changed.push({ workflow: usual.workflow, is: 'lowered' });
  }
  return changed;
}

export function settingsFrom(
  { configPath, baselinePath }: { readonly configPath?: string; readonly baselinePath?: string },
  changed: readonly Changed[],
  baselined: ReadonlyMap<Workflow | undefined, readonly Finding[]>,
): Circumstances['settingsOf'] {
  const byWorkflow = groupBy(changed, ({ workflow }) => workflow);
  return (workflow) => {
    const own = byWorkflow.get(workflow) ?? [];
    const lowered = own.filter(({ is }) => is === 'lowered').length;
    const known = baselined.get(workflow)?.length ?? 0;
    return {
      config:
        configPath || own.length > 0
          ? { path: configPath ?? null, hidden: own.length - lowered, lowered }
          : undefined,
      baseline: baselinePath || known > 0 ? { path: baselinePath ?? null, hidden: known } : undefined,
    };
  };
}
