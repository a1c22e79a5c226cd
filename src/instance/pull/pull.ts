// What a pull of one workflow would write. Nothing here writes.
import { secretsIn, secretsInJson } from '../../analysis/secrets/secrets.ts';
import { exportText, isCurrent, type Template } from '../../builder/templates/templates.ts';
import { UserError } from '../../common/user-error.ts';
import { editsBetween, editText, withEdits, type Edit } from '../../compare/edits.ts';
import { VALUE_PLACEHOLDER } from '../../export/placeholders.ts';
import { toWorkflow, type Workflow } from '../../export/workflow.ts';
import type { Bindings } from '../bindings.ts';
import { withName } from '../identity.ts';
import { holdsPlaceholder } from '../secrets.ts';
import { has } from '../upload.ts';
import { boundWishes, entryAfter, sidesOf, type Pair } from './sides.ts';
import { authored, sorted } from './stable.ts';
import { unbind } from './unbind.ts';

export interface PullChoices {
  readonly withSecrets?: boolean;
  readonly withPins?: boolean;
  /** Where both sides changed a part, n8n's counts. */
  readonly overwrite?: boolean;
}

/** A workflow in n8n, and the export that is to follow it. */
export interface Subject {
  readonly stored: Workflow;
  readonly path: string;
  readonly last: Pair['last'];
  readonly bindings: Bindings;
}

export interface Pulled {
  /** The new text of each file that changes. */
  readonly writes: ReadonlyMap<string, string>;
  readonly entry: Pair['last'];
  /** The export before the pull, and with all that n8n has changed. */
  readonly versions?: readonly [Workflow, Workflow];
  /** Each edit that went into a template, with its place. */
  readonly applied: readonly string[];
  /** Each edit that stays in n8n alone, with the reason. */
  readonly left: readonly string[];
  readonly hasSecrets?: boolean;
}

/** The entry of a workflow that has nothing in common with its file yet. */
export function blankEntry(file: string, id: string): Pair['last'] {
  return { file, id, parts: [], wishes: [], pinned: false };
}

function pairOf(
  { stored, path, last, bindings }: Subject,
  written: Workflow | undefined,
  choices: PullChoices,
): Pair {
  const file = written && withName(written, path);
  // The editor's pins are no edit, unless they have replaced the file's.
  const pinData = choices.withPins || last.pinned ? stored.json.pinData : file?.json.pinData;
  const options = { withSecrets: choices.withSecrets, hasManualTables: !!last.manualTables };
  const unbound = unbind(authored(toWorkflow({ ...stored.json, pinData })), file, bindings, options);
  return { file: file ?? unbound, stored, unbound, last, bindings };
}

export function pullNewFile(subject: Subject, choices: PullChoices): Pulled {
  const pair = pairOf(
    { ...subject, last: blankEntry(subject.last.file, subject.last.id) },
    undefined,
    choices,
  );
  const [secret] = choices.withSecrets ? [] : secretsIn(pair.file);
  if (secret)
    throw new UserError(
      `it holds ${secret.kind} that cannot be left out: move it into an n8n credential, or add --with-secrets`,
    );
  const text = exportText(sorted(pair.file));
  return {
    writes: new Map([[subject.path, text]]),
    entry: entryAfter(pair, pair.file, [], []),
    applied: [],
    left: [],
    hasSecrets: holdsPlaceholder(text),
  };
}

export function pullIntoFile(subject: Subject, file: Workflow, choices: PullChoices): Pulled {
  const pair = pairOf(subject, file, choices);
  const { taken, held, conflicts, left } = decided(pair, choices, () => true);
  const merged = withEdits(file, taken);
  return {
    writes: new Map(
      taken.length > 0 ? [[subject.path, exportText(wasPulled(file) ? sorted(merged) : merged.json)]] : [],
    ),
    entry: entryAfter(pair, merged, held, conflicts),
    applied: [],
    left,
    hasSecrets: taken.some(({ after }) => holdsPlaceholder(after)),
  };
}

function wasPulled(file: Workflow): boolean {
  return file.json.id !== undefined && exportText(sorted(file)) === exportText(file.json);
}

export async function pullIntoTemplate(
  subject: Subject,
  template: Template,
  built: Workflow,
  choices: PullChoices,
): Promise<Pulled> {
  const forSource = { overwrite: choices.overwrite };
  const pair = pairOf(subject, built, forSource);
  const { taken, held, conflicts, left } = decided(pair, forSource, (edit) => wouldBeUndone(edit, built));
  const edited =
    taken.length > 0
      ? await (
          await import('../../builder/templates/editing/apply.ts')
        ).applyToSource(template, withEdits(built, taken))
      : { sources: [], built, applied: [], unplaced: [] };
  const text = exportText(edited.built.json);
  const isRebuilt = edited.applied.length > 0 && !isCurrent(subject.path, text);
  return {
    writes: new Map([...edited.sources, ...(isRebuilt ? [[subject.path, text] as const] : [])]),
    entry: entryAfter(pair, edited.built, [...held, ...edited.unplaced.map(({ edit }) => edit)], conflicts),
    versions: [built, withEdits(built, [...taken, ...held, ...conflicts])],
    applied: edited.applied,
    left: [...left, ...edited.unplaced.map(({ edit, reason }) => `${editText(edit)}: ${reason}`)],
  };
}

/** Takes n8n's version as the last common one, so that the next push replaces it with the file. */
export function adopt(subject: Subject, file: Workflow): Pulled {
  const last = { ...subject.last, wishes: boundWishes(file, subject.bindings) };
  const pair = pairOf({ ...subject, last }, file, {});
  const edits = editsBetween(pair.file, pair.unbound).filter((edit) => wouldBeUndone(edit, file));
  return {
    writes: new Map(),
    entry: entryAfter(pair, file, [], []),
    versions: [withEdits(file, edits), file],
    applied: [],
    left: [],
  };
}

/** A push keeps the credentials and tags that were chosen in the editor, and what the file has none of. */
function wouldBeUndone({ node, path: [key] }: Edit, file: Workflow): boolean {
  if (node !== undefined) return key !== 'credentials';
  return key === 'description' || key === 'nodeGroups' ? has(file, key) : key !== 'tags';
}

interface Decision {
  readonly taken: readonly Edit[];
  readonly held: readonly Edit[];
  readonly conflicts: readonly Edit[];
  /** The last two in words. */
  readonly left: readonly string[];
}

function decided(pair: Pair, choices: PullChoices, counts: (edit: Edit) => boolean): Decision {
  const sides = sidesOf(pair);
  const theirs = [...sides.theirs, ...(choices.overwrite ? sides.conflicts : [])].filter(counts);
  const conflicts = choices.overwrite ? [] : sides.conflicts.filter(counts);
  const held = theirs.filter((edit) => reasonToHold(edit, choices));
  const taken = theirs.filter((edit) => !held.includes(edit));
  return {
    taken,
    held,
    conflicts,
    left: [
      ...held.map((edit) => `${editText(edit)}: ${reasonToHold(edit, choices)}`),
      ...conflicts.map(
        (edit) => `${editText(edit)}: both sides have changed this part. --overwrite takes n8n's`,
      ),
    ],
  };
}

function reasonToHold(
  { path, before, after }: Edit,
  { withPins, withSecrets }: PullChoices,
): string | undefined {
  if (after === undefined) return undefined;
  if (path[0] === 'pinData' && !withPins) return 'pinned data is written only to an export, with --with-pins';
  if (!withSecrets && secretsInJson(after).length > 0)
    return 'it holds a secret: move that into an n8n credential';
  const kept = JSON.stringify(after);
  const lost = [...JSON.stringify(before ?? null).matchAll(VALUE_PLACEHOLDER)].find(
    ([whole]) => !kept.includes(whole),
  );
  return lost && `it replaces this environment's value "${lost[1]}": change that in the config`;
}
