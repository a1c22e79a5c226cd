import { digest } from '../common/digest.ts';
import { fact } from '../common/fact.ts';
import { groupBy } from '../common/group-by.ts';
import { isObject, valueAt, type Json } from '../common/json.ts';
import type { WorkflowNode } from '../export/workflow.ts';
import { decidingSettings } from './deciding-settings.ts';
import type { Finding } from './finding.ts';
import type { Problem } from './rule.ts';
import { isSpare } from './spare.ts';

/** What tells a finding from the others in its file. It holds no line and no wording, since those shift. */
export type Identity = Pick<Finding, 'workflow' | 'rule' | 'node' | 'mark' | 'digest'>;

export function identityText({ workflow, rule, node, mark }: Identity): string {
  return JSON.stringify([workflow ?? null, rule, node, mark]);
}

/**
 * The findings that are not known. A known one stands for one finding only, so a second of its kind is new.
 * One with a digest stands only for a finding whose node has that digest.
 */
export function newFindings(
  findings: readonly Finding[],
  known: readonly Identity[],
  digestAt: (index: number) => string | undefined,
): readonly Finding[] {
  if (known.length === 0) return findings;
  const keyOf = (identity: Identity, settings = ''): string => identityText(identity) + settings;
  const left = groupBy(known, (entry) => keyOf(entry, entry.digest));
  const unmatched = findings.filter(
    (finding, at) => !(left.get(keyOf(finding, digestAt(at)))?.pop() ?? left.get(keyOf(finding))?.pop()),
  );
  const atNode = (identity: Identity): string => keyOf({ ...identity, mark: '' });
  const movable = groupBy(
    [...left.values()].flat().filter(({ rule, digest }) => !digest && MAY_HAVE_MOVED.has(rule)),
    atNode,
  );
  return unmatched.filter((finding) => !movable.get(atNode(finding))?.pop());
}

/** A baseline without digests is from a release in which these rules could point at another place in the same node. */
const MAY_HAVE_MOVED = new Set([
  'unapproved-action',
  'unbounded-context',
  'unchecked-model-output',
  'unknown-field',
]);

/**
 * A digest of all that decides what a node does, so that a GET which becomes a DELETE, or goes to another host, is a
 * new finding. Baselines store it, so it must never change.
 */
export const digestOf: (node: WorkflowNode) => string = fact((node) => {
  const { version, parameters, json } = node;
  const credentials = Object.entries(isObject(json.credentials) ? json.credentials : {}).map(
    ([type, credential]) => [type, isObject(credential) ? credential.name : credential],
  );
  const elsewhere = decidingSettings(node).map((setting) => JSON.stringify(canonical(setting)));
  const settings = canonical({
    version,
    parameters,
    credentials: Object.fromEntries(credentials),
    elsewhere: elsewhere.length > 0 ? [...new Set(elsewhere)].sort() : undefined,
    idle: node.disabled || isSpare(node) || undefined,
  });
  return digest(JSON.stringify(settings)).toString(16).padStart(8, '0');
});

/** Without what the editor changes by itself on saving: the order of keys, cached names and empty groups of options. */
function canonical(json: Json | undefined): unknown {
  if (Array.isArray(json)) return json.map(canonical);
  if (!isObject(json)) return json;
  const entries = Object.keys(json)
    .filter((key) => !key.startsWith('cachedResult'))
    .sort()
    .map((key) => [key, canonical(json[key])])
    .filter(([, value]) => value !== undefined);
  return entries.length > 0 ? { entries } : undefined;
}

const LONGEST_MARKED = 256;

/**
 * A digest of the node's type and of the text that a problem points at, so that another key or another operation
 * in the same place is a new finding. Baselines store it, so it must never change.
 */
export function markOf({ node, path, span }: Problem, root: Json | undefined): string {
  const value = valueAt(root, path);
  const marked = typeof value === 'string' ? value.slice(span?.start, span?.end) : '';
  const hash = digest(`${node?.type ?? ''} ${marked.slice(0, LONGEST_MARKED)}`);
  // 16 bits are too few to confirm a guess at a secret.
  return (((hash >>> 16) ^ hash) & 0xffff).toString(16).padStart(4, '0');
}
