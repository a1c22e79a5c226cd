// Changes to whom a node talks to, and to who may talk to it. Nothing is masked yet.
import { recipientOf } from '../analysis/actions.ts';
import { flowOf } from '../analysis/flow/flow.ts';
import { destinationsOf, hostOf } from '../analysis/hosts.ts';
import { isObject, valueAt, type JsonPath } from '../common/json.ts';
import type { WorkflowNode } from '../export/workflow.ts';
import { parameter } from '../nodes/catalog/parameters.ts';
import { describe } from '../nodes/describe.ts';
import { recipientsOf } from '../nodes/uses.ts';
import { constantIn } from '../script/values/value.ts';
import type { Concern } from './comparison.ts';
import type { Matching } from './match.ts';
import { withReferencesRenamed } from './references.ts';

export function* changedParties({ successors, before }: Matching): Generator<Concern> {
  const renamed = (text: string): string =>
    withReferencesRenamed(text, (name) => {
      const old = before.byName.get(name);
      const now = old && successors.get(old)?.name;
      return now === name ? undefined : now;
    });
  for (const [old, node] of successors) {
    if (node.disabled) continue;
    const concern = (kind: Concern['kind'], says: string): Concern => ({
      kind,
      node: node.name,
      message: `"${node.name}" ${says}`,
    });
    for (const [kind, verb, partiesOf] of PARTIES) {
      const [was, is] = [partiesOf(old).map(renamed), partiesOf(node)];
      if (is.some((party) => !was.includes(party)) && (was.length > 0 || old.type === node.type))
        yield concern(
          kind,
          `now ${verb} ${is.join(', ')}${was.length > 0 ? `, where it was ${was.join(', ')}` : ''}`,
        );
      else if (
        kind === 'changed-recipient' &&
        is.length > 0 &&
        tracedRecipient(old) !== tracedRecipient(node)
      )
        yield concern(kind, `now sends to ${tracedRecipient(node)}, where it was ${tracedRecipient(old)}`);
    }
    if (describe(node).trigger?.openUnless && describe(old).trigger && !describe(old).trigger!.openUnless)
      yield concern('authentication-gone', 'can now be set off by anyone, and could not before');
    else if (!describe(node).trigger && authenticates(old) && authenticates(node) === false)
      yield concern('authentication-gone', 'no longer authenticates');
  }
}

const PARTIES = [
  ['changed-recipient', 'sends to', recipientTexts],
  ['changed-host', 'connects to', hostTexts],
] as const;

function recipientTexts(node: WorkflowNode): string[] {
  return (recipientsOf(node) ?? []).map((keys) => settingText(node, keys));
}

/** An address whose host is not certain is given whole, since any change to it may be to the host. */
function hostTexts(node: WorkflowNode): string[] {
  return destinationsOf(node).map(({ host, path }) => {
    const address = host ?? settingText(node, path.slice(node.path.length + 1));
    return host ?? hostOf(address) ?? (address || 'no address');
  });
}

/** A setting as it is written, or what it comes to where an earlier node fixes that. */
function settingText(node: WorkflowNode, keys: JsonPath): string {
  const written = valueAt(node.parameters, keys);
  const chosen = isObject(written) && 'value' in written ? written.value : written;
  if (typeof chosen !== 'string') return JSON.stringify(chosen) ?? '';
  if (!chosen.includes('{{')) return chosen.replace(/^=/, '');
  const setting = flowOf(node.workflow)
    .get(node)
    ?.settings.find(({ braced }) => braced.value === chosen);
  const fixed = setting && constantIn(setting.value);
  return typeof fixed === 'string' || typeof fixed === 'number' ? `${fixed}` : chosen.replace(/^=/, '');
}

const RECIPIENT_WORDS = {
  sender: 'the sender',
  fixed: 'a fixed recipient',
  unknown: 'a recipient that flowlatch cannot trace',
  'looked up': 'a recipient that is looked up',
  'picked by the model': 'a recipient that the model picks',
};

/** An expression that stays the same can still get its value from somewhere else. */
function tracedRecipient(node: WorkflowNode): string {
  const visit = flowOf(node.workflow).get(node);
  return RECIPIENT_WORDS[(visit && recipientOf(visit)?.is) ?? 'unknown'];
}

/** Undefined for a node that has no choice. */
function authenticates(node: WorkflowNode): boolean | undefined {
  const chosen = parameter(node, 'authentication') ?? parameter(node, 'incomingAuthentication');
  return chosen === undefined ? undefined : chosen !== 'none';
}
