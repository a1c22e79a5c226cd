// n8n merges the settings of an update into the stored ones, so a setting that the file drops has to be reset.
import { isObject, own, type Json, type JsonObject } from '../common/json.ts';
import { fingerprint } from '../compare/essence.ts';
import type { Workflow } from '../export/workflow.ts';
import type { Keys } from './abilities.ts';

/**
 * The values that n8n treats like a setting that is not there. The four settings for saving executions have none:
 * they fall back on the instance's own, which the API does not tell.
 */
const UNSET: JsonObject = {
  availableInMCP: false,
  binaryMode: 'separate',
  callerIds: '',
  callerPolicy: 'workflowsFromSameOwner',
  customTelemetryTags: [],
  errorWorkflow: '',
  executionOrder: 'v0',
  executionTimeout: -1,
  redactionPolicy: 'none',
  timeSavedMode: 'fixed',
  timeSavedPerExecution: 0,
  timezone: 'DEFAULT',
};

/** An id on one instance, which only its editor can set. */
const INSTANCE_SETTING = 'credentialResolverId';

/** Without these, a run gives other items, or stores data that was to be hidden. */
const ESSENTIAL = ['binaryMode', 'redactionPolicy'];

/** The editor writes `DEFAULT` or null for a setting that is not set. */
function writtenSettings(workflow: Workflow | undefined): [string, Json | undefined][] {
  const written = workflow?.json.settings;
  return Object.entries(isObject(written) ? written : {}).filter(
    ([key, value]) => key !== INSTANCE_SETTING && value !== null && value !== 'DEFAULT',
  );
}

/** The settings that have an effect. */
export function settingsOf(workflow: Workflow | undefined): JsonObject {
  return Object.fromEntries(
    writtenSettings(workflow).filter(([key, value]) => fingerprint(value) !== fingerprint(own(UNSET, key))),
  );
}

/** Of the settings that the API takes, those in which two workflows differ. */
export function differingSettings(one: Workflow, other: Workflow | undefined, keys: Keys): string[] {
  const [these, those] = [settingsOf(one), settingsOf(other)];
  return [...keys.keys()].filter((key) => fingerprint(these[key]) !== fingerprint(those[key]));
}

/** Those of an active workflow stay as they are, since a change would reach its published version. */
export function settingsToSend(workflow: Workflow, stored: Workflow | undefined, keys: Keys): JsonObject {
  const before = writtenSettings(stored);
  const resets = before.map(([key]) => [key, own(UNSET, key)] as const);
  const settings = stored?.json.active ? before : [...resets, ...writtenSettings(workflow)];
  return Object.fromEntries(settings.filter(([key]) => keys.has(key)));
}

export function settingsObjections(workflow: Workflow, stored: Workflow | undefined, keys: Keys): string[] {
  const wanted = settingsOf(workflow);
  const stuck = differingSettings(workflow, stored, keys).filter(
    (key) => !(key in wanted) && !(key in UNSET),
  );
  const unknown = ESSENTIAL.filter((key) => key in wanted && !keys.has(key));
  return [
    ...stuck.map(
      (key) =>
        `the file does not set ${key}, and n8n's API cannot unset it: choose Default in the workflow's settings in n8n, or give it a value in the file`,
    ),
    ...unknown.map(
      (key) => `this n8n's API does not take the setting ${key}: update n8n, or take it out of the file`,
    ),
  ];
}

/** n8n drops some settings without a word: `binaryMode` always, and `redactionPolicy` without a licence. */
export function settingsAdvice(workflow: Workflow, saved: Workflow, keys: Keys): string[] {
  return differingSettings(workflow, saved, keys)
    .filter((key) => ESSENTIAL.includes(key))
    .map((key) => {
      const value = JSON.stringify(settingsOf(workflow)[key] ?? UNSET[key]);
      return `n8n did not take ${key}: ${value} from its API. Set it in the workflow's settings before you run it`;
    });
}
