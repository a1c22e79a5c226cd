import { isDeepStrictEqual } from 'node:util';
import { maskFor, type Mask } from '../analysis/secrets/mask.ts';
import { anyMask } from '../analysis/secrets/masked.ts';
import { UserError } from '../common/user-error.ts';
import { compare } from '../compare/compare.ts';
import { workflowsIn, type Export } from '../export/read.ts';
import type { Workflow } from '../export/workflow.ts';
import type { Finding } from '../lint/finding.ts';
import { maskWithCalled, type LintOptions } from '../lint/lint.ts';
import type { Preset } from '../lint/rule.ts';
import { inlineWorkflow, partsOf } from '../nodes/sub-workflow.ts';
import { optionsAmong } from '../project/given.ts';
import { readSettings } from '../project/settings.ts';
import type { Setup } from '../scenario/schema.ts';
import { asExport } from './draft.ts';
import { check, findingLines, reread, verdictOf, type Checked } from './findings.ts';
import { exportPath, exportsBesides, exportsInside } from './folder.ts';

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
  readonly lastRun?: Setup;
}

/** What one or several edits made of the draft. */
export interface Edited {
  readonly draft: Workflow;
  /** What was done, for the reply. */
  readonly done: string;
  /** The names of the nodes concerned. */
  readonly touched: readonly string[];
}

/** One agent's work: a draft in memory, and what it started from. */
export class Session {
  readonly #preset: Preset | undefined;
  #work: Work | undefined;
  /** The unsaved drafts that others took the place of, the latest last. */
  readonly #setAside: { readonly work: Work; readonly home: Home | undefined }[] = [];
  /** The draft as it was last checked, with the workflows that it calls. */
  #lastChecked: Export | undefined;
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
    const own = this.#work && maskFor(asExport(this.#work.draft));
    return anyMask([own ?? [], this.#lastChecked ? maskWithCalled(this.#lastChecked) : []].flat());
  }

  lintOptions(path = this.home?.path ?? 'draft.json'): LintOptions {
    return optionsAmong(exportsBesides(this.home?.path), this.#preset, readSettings(), exportsInside())(path);
  }

  check(path?: string): Checked {
    return this.#check(reread(this.work.draft), this.lintOptions(path));
  }

  #check(read: Export, options: LintOptions): Checked {
    const checked = check(read, options);
    this.#lastChecked = read;
    return checked;
  }

  /** The draft, and then the workflows in other files that it runs. */
  withCalled(): Workflow[] {
    const parts = partsOf(workflowsIn(this.check().read)[0]!);
    const inline = new Set(parts.flatMap(({ steps }) => steps.map(inlineWorkflow)));
    return parts.filter((part) => !inline.has(part));
  }

  /** The file that holds a called workflow, and no other. */
  fileOf({ json }: Workflow): string | undefined {
    const exports = exportsInside();
    return [...exportsBesides(this.home?.path)].find((path) =>
      isDeepStrictEqual(exports.at(path)?.workflow.json, json),
    );
  }

  /** `text` is what the file at `path` holds, if the draft may replace it. */
  begin(start: Workflow, path?: string, text?: string): void {
    const home = path === undefined ? undefined : { path: exportPath(path), text };
    if (this.#work?.isUnsaved) this.#setAside.push({ work: this.#work, home: this.home });
    this.home = home;
    this.#work = { start, draft: start };
  }

  /** The draft that `resume` would go back to. */
  get lastSetAside(): Workflow | undefined {
    return this.#setAside.at(-1)?.work.draft;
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

  noteRun(lastRun: Setup): void {
    this.#work = { ...this.work, lastRun };
  }

  /** Takes edits. It answers with the verdict, and the findings that they caused, cleared, or left on their nodes. */
  commit({ draft, done, touched }: Edited): string {
    const { fault } = asExport(draft);
    if (fault) throw new UserError(`the draft would be unreadable: ${fault.cause}`);
    const [read, options] = [reread(draft), this.lintOptions()];
    const { comparison, mask } = compare(reread(this.work.draft), read, options)[0]!;
    this.#work = { ...this.work, draft, isUnsaved: true };
    const checked = this.#check(read, options);
    const placeOf = ({ rule, line, column }: Finding): string => `${rule} ${line} ${column}`;
    const caused = new Set(comparison.newFindings.map(placeOf));
    const lines = (word: string, isMeant: (finding: Finding) => boolean): string[] =>
      findingLines(checked.findings.filter(isMeant), checked.read).map((line) => `${word} ${line}`);
    const reply = [
      ...verdictOf(checked),
      done,
      ...lines('caused', (finding) => caused.has(placeOf(finding))),
      ...lines('still', (finding) => !caused.has(placeOf(finding)) && touched.includes(finding.node ?? '')),
      ...comparison.clearedFindings.map(({ rule, message }) => `cleared [${rule}]: ${message}.`),
    ];
    return mask(reply.join('\n'));
  }
}
