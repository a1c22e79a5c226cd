import { isAllowed } from '../lint/config.ts';
import type { LintOptions } from '../lint/lint.ts';
import type { Preset } from '../lint/rule.ts';
import { entriesFor } from './baseline.ts';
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
  const { config, baseline } = settings;
  const layers = [config, ...applyingTo(path, config.overrides, settings)];
  const allowances = layers.flatMap(({ allow }) => allow ?? []);
  return {
    preset: preset ?? layers.findLast((layer) => layer.preset)?.preset,
    rules: Object.assign({}, ...layers.map(({ rules }) => rules)) as LintOptions['rules'],
    allows: allowances.length > 0 ? (node) => isAllowed(node, allowances) : undefined,
    ignores: applyingTo(path, config.ignore, settings),
    baseline: baseline && entriesFor(baseline, path),
  };
}
