import { digest } from '../common/digest.ts';
import { valueAt, type Json } from '../common/json.ts';
import type { Finding } from './finding.ts';
import type { Problem } from './rule.ts';

/** What tells a finding from the others in its file. It holds no line and no wording, since those shift. */
export type Identity = Pick<Finding, 'workflow' | 'rule' | 'node' | 'mark'>;

export function identityText({ workflow, rule, node, mark }: Identity): string {
  return JSON.stringify([workflow ?? null, rule, node, mark]);
}

/** The findings that are not known. A known one stands for one finding only, so a second of its kind is new. */
export function newFindings(findings: readonly Finding[], known: readonly Identity[]): readonly Finding[] {
  if (known.length === 0) return findings;
  const left = new Map<string, number>();
  for (const key of known.map(identityText)) left.set(key, (left.get(key) ?? 0) + 1);
  return findings.filter((finding) => {
    const key = identityText(finding);
    const amount = left.get(key) ?? 0;
    left.set(key, amount - 1);
    return amount <= 0;
  });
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
