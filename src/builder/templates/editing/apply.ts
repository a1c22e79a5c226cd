// Brings a template's source towards a workflow, edit by edit. A change of the source stands only if the template
// then builds with that edit, and with no other difference.
import { relative } from 'node:path';
import type { SourceFile } from 'ts-morph';
import { UserError } from '../../../common/user-error.ts';
import { editsBetween, editText, type Edit } from '../../../compare/edits.ts';
import { fingerprint } from '../../../compare/essence.ts';
import { SECRET_PLACEHOLDER } from '../../../export/placeholders.ts';
import type { Workflow } from '../../../export/workflow.ts';
import type { Template } from '../templates.ts';
import { Drafts } from './drafts.ts';
import { renaming } from './literals.ts';
import { argumentsFor, hasOption, literalsFor, option, wordingFor } from './places.ts';
import { spliced, treesOf, type Sources, type Splice } from './sources.ts';

export interface Edited {
  /** The files that change. */
  readonly sources: readonly (readonly [path: string, text: string])[];
  readonly built: Workflow;
  /** Each edit in words, with its place. */
  readonly applied: readonly string[];
  readonly unplaced: readonly { readonly edit: Edit; readonly reason: string }[];
}

export async function applyToSource(template: Template, wanted: Workflow): Promise<Edited> {
  const drafts = new Drafts(template);
  const sources = await drafts.sources();
  const built = await drafts.workflowFrom(sources);
  if (!built) throw new UserError(`${template.path} does not build the same each time`);
  return new Editor(drafts, sources, built, wanted).run();
}

const keyOf = ({ node, path }: Edit): string => JSON.stringify([node, path]);
const isMove = ({ path }: Edit): boolean => path[0] === 'position';
const isStructural = ({ path }: Edit): boolean => path.length === 0 || path[0] === 'connections';

/** A node that is put in place can push others aside, which then need places too. */
const LAYOUT_ROUNDS = 3;

/** Whether the differences that remain after a change are acceptable. */
type Judge = (remaining: readonly Edit[], built: Workflow) => boolean;

class Editor {
  readonly #drafts: Drafts;
  readonly #original: Sources;
  readonly #applied: string[] = [];
  readonly #reasons = new Map<string, string>();
  #sources: Sources;
  #built: Workflow;
  readonly #wanted: Workflow;

  constructor(drafts: Drafts, sources: Sources, built: Workflow, wanted: Workflow) {
    this.#drafts = drafts;
    this.#original = this.#sources = sources;
    this.#built = built;
    this.#wanted = wanted;
  }

  async run(): Promise<Edited> {
    await this.#rename();
    // An edit that switches a parameter on makes room for others, so those that failed get a second turn.
    for (let turn = 0, count = -1; turn < 2 && count < this.#applied.length; turn++) {
      count = this.#applied.length;
      for (const edit of this.#remaining()) if (!isMove(edit) && !isStructural(edit)) await this.#place(edit);
    }
    await this.#move();
    return {
      sources: [...this.#sources].filter(([path, text]) => text !== this.#original.get(path)),
      built: this.#built,
      applied: this.#applied,
      unplaced: this.#remaining().map((edit) => ({
        edit,
        reason: this.#reasons.get(keyOf(edit)) ?? 'it has no place in the source',
      })),
    };
  }

  /** A push keeps the credentials and webhook ids that the source does not name. */
  #remaining(built = this.#built): Edit[] {
    return editsBetween(built, this.#wanted).filter(
      ({ path: [key], before }) => key !== 'credentials' && !(key === 'webhookId' && !before),
    );
  }

  get #trees(): SourceFile[] {
    return treesOf(this.#sources);
  }

  async #rename(): Promise<void> {
    for (const { name: old, json, type } of this.#built.nodes) {
      const node = this.#wanted.nodes.find((one) => one.json.id === json.id && one.type === type);
      if (!node || this.#wanted.byName.has(old) || this.#built.byName.has(node.name)) continue;
      const known = new Set(this.#remaining().map(keyOf));
      const isRenamed: Judge = (remaining, built) =>
        built.byName.has(node.name) &&
        remaining.every((edit) => edit.node === node.name || isMove(edit) || known.has(keyOf(edit)));
      await this.#try(
        spliced(this.#sources, renaming(old, node.name, this.#trees)),
        `"${old}" was renamed "${node.name}"`,
        isRenamed,
      );
    }
  }

  async #place(edit: Edit): Promise<void> {
    const known = new Set(this.#remaining().map(fingerprintOf));
    if (!known.delete(fingerprintOf(edit))) return;
    if (JSON.stringify(edit.after ?? null).includes(SECRET_PLACEHOLDER))
      return void this.#reasons.set(keyOf(edit), 'it holds a secret: move that into an n8n credential');
    const isExact: Judge = (remaining) => remaining.every((other) => known.has(fingerprintOf(other)));
    const attempt = (splices: readonly Splice[]): Promise<boolean> =>
      this.#try(spliced(this.#sources, splices), editText(edit), isExact, edit);

    for (const splices of literalsFor(edit, this.#trees)) if (await attempt(splices)) return;
    for await (const splices of argumentsFor(edit, this.#built, this.#trees))
      if (await attempt(splices)) return;
    let sources = this.#sources;
    for (const [old, words] of wordingFor(edit, this.#built, this.#trees))
      sources = spliced(sources, await option(treesOf(sources), ['wording', edit.node!, old], words));
    await this.#try(sources, editText(edit), isExact, edit);
  }

  async #move(): Promise<void> {
    const moves = this.#remaining().filter(isMove);
    const known = new Set(
      this.#remaining()
        .filter((edit) => !isMove(edit))
        .map(fingerprintOf),
    );
    let [sources, open] = [this.#sources, moves];
    for (let round = 0; round < LAYOUT_ROUNDS && open.length > 0; round++) {
      const places = open.map(({ node, after }) => [node!, { at: after }] as const);
      if (!hasOption(treesOf(sources), 'canvas'))
        sources = spliced(sources, await option(treesOf(sources), ['canvas'], Object.fromEntries(places)));
      else
        for (const [node, { at }] of places)
          sources = spliced(sources, await option(treesOf(sources), ['canvas', node, 'at'], at));
      const built = await this.#drafts.workflowFrom(sources);
      open = built ? this.#remaining(built).filter(isMove) : [];
    }
    const what = moves.length > 1 ? `the positions of ${moves.length} nodes` : moves.map(editText).join();
    await this.#try(sources, what, (remaining) => remaining.every((edit) => known.has(fingerprintOf(edit))));
  }

  async #try(sources: Sources, what: string, accepts: Judge, edit?: Edit): Promise<boolean> {
    const place = firstDifference(this.#sources, sources);
    const built = place && (await this.#drafts.workflowFrom(sources));
    if (!built) return false;
    const remaining = this.#remaining(built);
    const refuse = (shared: string): false => {
      if (edit && !this.#reasons.has(keyOf(edit)) && !remaining.some((other) => keyOf(other) === keyOf(edit)))
        this.#reasons.set(keyOf(edit), `its place, ${place}, would also change ${shared}`);
      return false;
    };
    if (!accepts(remaining, built)) {
      const [spread] = editsBetween(this.#built, built).filter(
        (other) => !edit || keyOf(other) !== keyOf(edit),
      );
      return spread ? refuse(editText(spread)) : false;
    }
    // Those that refer to a workflow follow its name.
    const other =
      built.name === this.#built.name && (await this.#drafts.otherChangedBy(sources, this.#sources));
    if (other) return refuse(other.path);
    [this.#sources, this.#built] = [sources, built];
    this.#applied.push(`${what}, at ${place}`);
    return true;
  }
}

function fingerprintOf(edit: Edit): string {
  return keyOf(edit) + fingerprint(edit.before);
}

/** The file and line, below the imports if they are not all that changed. */
function firstDifference(before: Sources, after: Sources): string | undefined {
  const [path, text] = [...after].find(([file, content]) => content !== before.get(file)) ?? [];
  if (!path) return undefined;
  const old = before.get(path)!.split('\n');
  const line = text!.split('\n').findIndex((one, at) => one !== old[at] && !one.includes('flowlatch'));
  return `${relative('.', path)}:${Math.max(line, 0) + 1}`;
}
