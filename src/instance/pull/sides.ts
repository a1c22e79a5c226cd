// Which side made each difference between a file and its workflow. The record has only digests of the last common
// version, but that version is the file with the file's own changes undone, so it can be found by trying.
import { groupBy } from '../../common/group-by.ts';
import type { JsonObject } from '../../common/json.ts';
import { editsBetween, undoing, withEdits, type Edit } from '../../compare/edits.ts';
import { toWorkflow, type Workflow } from '../../export/workflow.ts';
import { tableOf } from '../../nodes/tables.ts';
import { bind, type Bindings } from '../bindings.ts';
import { credentialWishes } from '../credentials.ts';
import { NAME_AND_SETTINGS, OPTIONAL_PARTS, partsOf } from '../edits.ts';
import { twinOf } from '../identity.ts';
import type { Pushed } from '../record.ts';
import { withSecretsOf } from '../secrets.ts';
import { tagsOf } from '../tags.ts';
import { has } from '../upload.ts';
import { hasSameTable } from './unbind.ts';

/** A file, its workflow in n8n, and what they last had in common. */
export interface Pair {
  readonly file: Workflow;
  readonly stored: Workflow;
  /** `stored` in the file's terms. */
  readonly unbound: Workflow;
  readonly last: Omit<Pushed, 'instance'>;
  readonly bindings: Bindings;
}

export interface Sides {
  /** Made in n8n alone. */
  readonly theirs: readonly Edit[];
  /** In a part where both sides changed one thing, or where that cannot be ruled out. */
  readonly conflicts: readonly Edit[];
}

/** Each further difference in one part doubles the tries. */
const MOST_DIFFERENCES = 8;

export function sidesOf(pair: Pair): Sides {
  const edits = editsBetween(pair.file, pair.unbound).filter((edit) => !isOwnChoice(edit, pair));
  const [theirs, conflicts]: [Edit[], Edit[]] = [[], []];
  if (edits.length === 0) return { theirs, conflicts };
  const [before, now] = [new Map(pair.last.parts), new Map(partsOf(pair.stored, pair.last))];
  for (const [label, inPart] of groupBy(edits, labelOf)) {
    const isBase = (ours: readonly Edit[]): boolean =>
      [true, false].some(
        (asSent) => digestsOf(withEdits(pair.file, ours), pair, asSent).get(label) === before.get(label),
      );
    const isUnedited = now.get(label) === before.get(label);
    const ours = subsetsOf(inPart.length > MOST_DIFFERENCES ? [] : inPart).find(isBase);
    if (ours) theirs.push(...inPart.filter((edit) => !ours.includes(edit)));
    else if (!isUnedited) conflicts.push(...inPart);
  }
  return { theirs, conflicts };
}

/** The smallest first. */
function subsetsOf<T>(members: readonly T[]): T[][] {
  return members
    .reduce<T[][]>((subsets, member) => subsets.flatMap((subset) => [subset, [...subset, member]]), [[]])
    .sort((a, b) => a.length - b.length);
}

/** The part, as the record calls it. Tags are in none. */
function labelOf({ node, path: [key] }: Edit): string {
  if (node !== undefined) return `"${node}"`;
  if (key === 'description' || key === 'nodeGroups') return OPTIONAL_PARTS[key];
  return key === 'tags' ? key : NAME_AND_SETTINGS;
}

/** The digests leave out credentials and tags, but the record lists those that the file had. */
function isOwnChoice({ path, before }: Edit, { file, last, bindings }: Pair): boolean {
  if (path[0] === 'tags') return tagsOf(file).join() !== (last.tags ?? []).join();
  if (path[0] !== 'credentials') return false;
  const credentials = path.length > 1 ? { [path[1]!]: before } : before;
  const wishes = boundWishes(toWorkflow({ nodes: [{ credentials }] }), bindings);
  return wishes.some((wish) => !last.wishes.includes(wish));
}

/** The credentials that a push of the file names. To bind all of the file would copy it twice. */
export function boundWishes({ nodes }: Workflow, bindings: Bindings): string[] {
  const holders = nodes.flatMap(({ json: { credentials } }) => (credentials ? { credentials } : []));
  return credentialWishes(bind(toWorkflow({ nodes: holders }), bindings));
}

/**
 * The digests that a push of this version would leave. A push writes a table's id, which only n8n's copy can tell,
 * either `asSent` or with what the editor has added to it.
 */
function digestsOf(
  version: Workflow,
  { stored, last, bindings }: Pair,
  asSent: boolean,
): Map<string, string> {
  const bound = withSecretsOf(stored, bind(version, bindings));
  const nodes = bound.nodes.map((node): JsonObject => {
    if (!tableOf(node)) return node.json;
    const twin = twinOf(node, stored);
    if (last.manualTables) return { ...node.json, typeVersion: twin?.version };
    const source = [twin ?? [], stored.nodes].flat().find((other) => hasSameTable(other, node));
    if (!source || tableOf(source)!.by === 'name') return node.json;
    const { id, name } = tableOf(source)!;
    const sent = { __rl: true, mode: 'list', value: id, cachedResultName: name };
    return {
      ...node.json,
      parameters: { ...node.parameters, dataTableId: asSent ? sent : source.parameters.dataTableId },
    };
  });
  return new Map(partsOf(toWorkflow({ ...bound.json, nodes }), last));
}

/** The entry once the file has become `merged`. What is `left` in n8n alone stays an edit, which `push` protects. */
export function entryAfter(
  pair: Pair,
  merged: Workflow,
  left: readonly Edit[],
  conflicts: readonly Edit[],
): Pair['last'] {
  const { stored, unbound, last, bindings } = pair;
  const before = new Map(last.parts);
  const parts = new Map(partsOf(stored, last));
  const take = (edits: readonly Edit[], digests: ReadonlyMap<string, string>): void => {
    for (const label of edits.map(labelOf))
      if (digests.has(label)) parts.set(label, digests.get(label)!);
      else parts.delete(label);
  };
  if (left.length > 0) take(left, digestsOf(withEdits(unbound, left.map(undoing)), pair, true));
  take(conflicts, before);
  for (const [key, label] of Object.entries(OPTIONAL_PARTS))
    if (!has(merged, key) && !before.has(label)) parts.delete(label);

  const known = new Set([...last.wishes, ...credentialWishes(stored)]);
  const tookTags = tagsOf(merged).join() === tagsOf(stored).join();
  const tags = tookTags ? tagsOf(merged) : last.tags;
  return {
    ...last,
    parts: [...parts],
    wishes: boundWishes(merged, bindings).filter((wish) => known.has(wish)),
    tags: tags?.length ? tags : undefined,
  };
}
