import { dirname } from 'node:path';
import { VALUE_PLACEHOLDER } from '../export/placeholders.ts';
import { toWorkflow, type WorkflowNode } from '../export/workflow.ts';
import { isAllowed } from '../lint/config.ts';
import type { LintOptions } from '../lint/lint.ts';
import type { Preset } from '../lint/rule.ts';
import type { Allowance, Config } from '../lint/schemas.ts';
import { entriesFor } from './baseline.ts';
import { environmentsIn, withValues } from './environments.ts';
import { applyingTo, readSettings, type Settings } from './settings.ts';

/**
 * How the export at a path is to be linted. A preset from the command line wins.
 * It reads the settings afresh unless it is given them, so that a server follows edits to the config.
 */
export function lintOptionsFor(
  path: string,
  preset?: Preset,
  settings: Settings = readSettings(),
): LintOptions {
  const { config, configPath = '', baseline, untrusted } = settings;
  const options = optionsUnder(settings, path, preset);
  if (untrusted.length === 0) return options;
  const trusted = {
    ...settings,
    config: untrusted.includes(configPath) ? {} : config,
    baseline: baseline && untrusted.includes(baseline.path) ? undefined : baseline,
  };
  const folder = dirname(untrusted[0]!);
  const advice =
    `The settings in ${untrusted.join(' and ')} accept this, but may have come with the export. If they are yours, ` +
    `run the project's own copy (npx flowlatch), or set FLOWLATCH_TRUST=${folder} in the environment`;
  return { ...options, untrusted: { without: optionsUnder(trusted, path, preset), advice } };
}

function optionsUnder(settings: Settings, path: string, preset: Preset | undefined): LintOptions {
  const { config, configPath, baseline } = settings;
  const layers = [config, ...applyingTo(path, config.overrides, settings)];
  const allowances = layers.flatMap(({ allow }) => allow ?? []);
  return {
    preset: preset ?? layers.findLast((layer) => layer.preset)?.preset,
    rules: Object.assign({}, ...layers.map(({ rules }) => rules)) as LintOptions['rules'],
    allows: allowances.length > 0 ? (node) => isAllowedEverywhere(node, allowances, config) : undefined,
    ignores: applyingTo(path, config.ignore, settings),
    baseline: baseline && entriesFor(baseline, path),
    configPath,
    baselinePath: baseline?.path,
    withDigests: settings.choice.writeBaseline,
  };
}

/** A host can come from an environment's values, and must then be allowed in each. */
function isAllowedEverywhere(node: WorkflowNode, allowances: readonly Allowance[], config: Config): boolean {
  const environments = environmentsIn(config);
  if (environments.length === 0 || JSON.stringify(node.parameters).search(VALUE_PLACEHOLDER) < 0)
    return isAllowed(node, allowances);
  return environments.every((environment) =>
    isAllowed(toWorkflow({ nodes: [withValues(node.json, environment)] }).nodes[0]!, allowances),
  );
}
