import { maskFor, type Mask } from '../analysis/secrets/mask.ts';
import { UserError } from '../common/user-error.ts';
import { compare } from '../compare/compare.ts';
import type { Workflow } from '../export/workflow.ts';
import type { Finding } from '../lint/finding.ts';
import { lint, type LintOptions } from '../lint/lint.ts';
import type { Preset } from '../lint/rule.ts';
import { lintOptionsFor } from '../project/lint-options.ts';
import { routeText } from '../report/findings-text.ts';
import { asExport } from './draft.ts';
import { exportPath } from './folder.ts';

/** The file that a draft belongs to. Its path chooses the preset, and `text` is what it held when last seen. */
interface Home {
  readonly path: string;
  readonly text?: string;
}

interface Work {
  readonly start: Workflow;
  readonly draft: Workflow;
  /** The draft has edits that are in no file. */
  readonly isUnsaved?: boolean;
}

export function findingLine({ severity, rule, message, route, fix }: Finding): string {
  return `${severity}[${rule}]: ${message}.${route ? ` Route: ${routeText(route)}.` : ''} Fix: ${fix}.`;
}

/** One agent's work: a draft in memory, and what it started from. */
export class Session {
  readonly #preset: Preset | undefined;
  #work: Work | undefined;
  /** The unsaved drafts that others took the place of, the latest last. */
  readonly #setAside: { readonly work: Work; readonly home: Home | undefined }[] = [];
  home: Home | undefined;

  constructor(preset?: Preset) {
    this.#preset = preset;
  }

  get work(): Work {
    if (!this.#work)
      throw new UserError('there is no draft yet: call new_workflow, open_workflow or start_from_triage');
    return this.#work;
  }

  get mask(): Mask {
    return this.#work ? maskFor(asExport(this.#work.draft)) : (text) => text;
  }

  lintOptions(path = this.home?.path ?? 'draft.json'): LintOptions {
    return lintOptionsFor(path, this.#preset);
  }

  findings(path?: string): readonly Finding[] {
    const options = this.lintOptions(path);
    // From its text, since the config may have come to describe a type after the draft was read.
    const { findings, error } = lint(asExport(this.work.draft).text, options);
    if (error) throw new UserError(`the draft cannot be checked: ${error}`);
    return findings;
  }

  /** `text` is what the file at `path` holds, if the draft may replace it. */
  begin(start: Workflow, path?: string, text?: string): void {
    const home = path === undefined ? undefined : { path: exportPath(path), text };
    if (this.#work?.isUnsaved) this.#setAside.push({ work: this.#work, home: this.home });
    this.home = home;
    this.#work = { start, draft: start };
  }

  get draftsSetAside(): number {
    return this.#setAside.length;
  }

  /** Goes back to the draft that was last set aside. An unsaved current one joins the far end of the line. */
  resume(): void {
    const last = this.#setAside.pop();
    if (!last) throw new UserError('no unsaved draft was set aside: give a path');
    if (this.work.isUnsaved) this.#setAside.unshift({ work: this.work, home: this.home });
    this.#work = last.work;
    this.home = last.home;
  }

  noteSaved(home: Home): void {
    this.home = home;
    this.#work = { ...this.work, isUnsaved: false };
  }

  /** Takes an edit, and answers with the findings that it caused or cleared. */
  commit(next: Workflow, done: string): string {
    const { start, draft } = this.work;
    const { fault } = asExport(next);
    if (fault) throw new UserError(`the draft would be unreadable: ${fault.cause}`);
    const { comparison, mask } = compare(asExport(draft), asExport(next), this.lintOptions())[0]!;
    this.#work = { start, draft: next, isUnsaved: true };
    return [
      mask(done),
      ...comparison.newFindings.map((finding) => `caused ${findingLine(finding)}`),
      ...comparison.clearedFindings.map(({ rule, message }) => `cleared [${rule}]: ${message}.`),
    ].join('\n');
  }
}
