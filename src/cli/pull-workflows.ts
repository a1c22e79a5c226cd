import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { maskOfSecretsIn } from '../analysis/secrets/mask.ts';
import { builtFrom } from '../builder/templates/built.ts';
import { failureOf } from '../builder/templates/failures.ts';
import { areVersions, namesakesOf } from '../builder/templates/namesakes.ts';
import { exportOf, templateOf } from '../builder/templates/usual-folders.ts';
import type { Template } from '../builder/templates/templates.ts';
import { refusalOf, UserError } from '../common/user-error.ts';
import type { Workflow } from '../export/workflow.ts';
import { bindingsFor } from '../instance/links.ts';
import {
  adopt,
  blankEntry,
  pullIntoFile,
  pullIntoTemplate,
  pullNewFile,
  type PullChoices,
  type Pulled,
  type Subject,
} from '../instance/pull/pull.ts';
import { idIn, workflowsOf, type Selection } from '../instance/pull/selection.ts';
import { fileNameOf } from '../instance/pull/stable.ts';
import { recordNear, type Pushed, type PushRecord } from '../instance/record.ts';
import { targetOf, type Target, type TargetChoice } from '../instance/target.ts';
import { fetchWorkflow, type StoredWorkflow } from '../instance/workflows.ts';
import { checkEncoding } from '../project/encoding.ts';
import { unprefixed } from '../project/environments.ts';
import { readWorkflow, writeWhole } from '../project/files.ts';
import { isInProject, leadsOut, pathFrom } from '../project/folders.ts';
import { optionsAmong } from '../project/given.ts';
import { LinkedExports } from '../project/linked-exports.ts';
import { readSettings, type Settings } from '../project/settings.ts';
import { sheltered } from './interrupts.ts';
import { EXIT, exitWith, tell } from './output.ts';
import { PullReport } from './pull-report.ts';

export interface PullOptions extends TargetChoice, PullChoices, Selection {
  readonly out: string;
  readonly adopt?: string;
  readonly dryRun?: boolean;
  readonly trust?: boolean;
}

type Entry = Omit<Pushed, 'instance'>;

export async function pullWorkflows(paths: readonly string[], options: PullOptions): Promise<void> {
  const exports = paths.map((path) => exportOf(path) ?? path);
  const pull = new Pull(readSettings({ trust: options.trust }), options, exports[0] ?? options.out);
  if (options.adopt !== undefined) await pull.adopt(idIn(options.adopt), paths);
  else if (paths.length > 0) await pull.files(exports);
  else await pull.instance();
}

class Pull {
  readonly #target: Target;
  readonly #options: PullOptions;
  readonly #record: PushRecord;
  readonly #entries: ReadonlyMap<string, Pushed>;
  readonly #exports = new LinkedExports();
  readonly #report: PullReport;

  constructor(settings: Settings, options: PullOptions, place: string) {
    const lintOptionsFor = optionsAmong([], undefined, settings, this.#exports);
    this.#target = targetOf(options, settings);
    this.#options = options;
    this.#record = recordNear(
      this.#target.key,
      /\.json$/i.test(place) ? place : join(place, 'workflow.json'),
    );
    this.#entries = new Map(this.#record.entries.map((entry) => [entry.id, entry]));
    this.#report = new PullReport(!!options.dryRun, (path) => lintOptionsFor(exportOf(path) ?? path));
    if (!options.dryRun) this.#record.checkWritable();
  }

  async instance(): Promise<void> {
    const { out, tag, project } = this.#options;
    const unseen = new Map(this.#entries);
    const recorded = new Set(this.#record.entries.map(({ file }) => file));
    const strangers = existsSync(out)
      ? this.#exports.within(out, (path) => !recorded.has(this.#record.fileOf(path)))
      : [];
    for await (const page of workflowsOf(this.#target, this.#options, out)) {
      await this.#pullAll(page, ({ id, workflow }) => {
        unseen.delete(id);
        const name = unprefixed(workflow.name ?? '', this.#target.environment) ?? '';
        const last = this.#entries.get(id);
        if (last && existsSync(this.#record.pathOf(last))) return this.#record.pathOf(last);
        const same = strangers.find((file) => file.workflow.json.id === id);
        const namesake = strangers.find((file) => !file.workflow.json.id && file.workflow.name === name);
        if (!same && namesake) {
          this.#report.namesake(namesake.path, id);
          return undefined;
        }
        return (
          same?.path ??
          (last ? this.#record.pathOf(last) : join(out, fileNameOf(maskOfSecretsIn(name)(name), id)))
        );
      });
      this.#report.progress();
    }
    if (!tag && !project)
      for (const path of [...unseen.values()].map((entry) => this.#record.pathOf(entry)).filter(existsSync))
        this.#report.gone(path);
    this.#report.summary();
  }

  async files(paths: readonly string[]): Promise<void> {
    const entries = paths.flatMap((path) => {
      const covers = (file: string): boolean =>
        resolve(file) === resolve(path) || !leadsOut(pathFrom(path, file));
      const within = this.#record.entries.filter((entry) => covers(this.#record.pathOf(entry)));
      if (within.length > 0) return within;
      throw new UserError(
        `${path} has no workflow in this environment: push it, or give its workflow's id with --adopt`,
      );
    });
    for (const entry of new Set(entries)) {
      const path = this.#record.pathOf(entry);
      const stored = await fetchWorkflow(this.#target.api, entry.id);
      if (stored && !stored.workflow.json.isArchived) await this.#pullAll([stored], () => path);
      else this.#report.gone(path);
    }
    this.#report.summary();
  }

  async adopt(id: string, [given, other]: readonly string[]): Promise<void> {
    const path = given && (exportOf(given) ?? given);
    if (!path || other || !/\.json$/i.test(path))
      throw new UserError('--adopt takes one path with it: an export, or a template in templates/');
    const stored = await fetchWorkflow(this.#target.api, id);
    if (!stored) throw new UserError(`${this.#target.api.url} has no workflow with the id ${id}`);
    const owner = [this.#target, ...this.#target.others]
      .flatMap(({ key }) => recordNear(key, path).entries)
      .find((entry) => entry.id === id && existsSync(this.#record.pathOf(entry)));
    if (owner)
      throw new UserError(
        `that workflow is ${this.#record.pathOf(owner)} already, on ${owner.instance}: pull or push that file`,
      );

    const subject = this.#subjectOf(stored, path, undefined);
    const { file } = await localSide(path);
    let pulled = file ? adopt(subject, file) : pullNewFile(subject, this.#options);
    if (!file && path !== given)
      pulled = await (await import('../instance/pull/new-template.ts')).asTemplate(pulled, given);
    if (!this.#options.dryRun) await sheltered(() => this.#record.save([this.#write(pulled)]));
    await this.#report.adopted(given, stored.workflow, pulled);
  }

  /** An interrupt waits for the record, without which the files would look like the user's own changes. */
  async #pullAll(
    page: readonly StoredWorkflow[],
    pathOf: (stored: StoredWorkflow) => string | undefined,
  ): Promise<void> {
    const changed: Entry[] = [];
    const save = (): void => {
      if (changed.length > 0) this.#record.save(changed);
    };
    await sheltered(async () => {
      for (const stored of page) {
        const path = pathOf(stored);
        const entry = path && (await this.#pullOne(stored, path));
        if (entry && JSON.stringify(entry) !== JSON.stringify(this.#entries.get(stored.id)))
          changed.push(entry);
      }
    }, save);
  }

  async #pullOne(stored: StoredWorkflow, path: string): Promise<Entry | undefined> {
    try {
      // A record can come with a download, and name any path.
      if (
        !/\.json$/i.test(path) ||
        (this.#entries.has(stored.id) && !isInProject(path) && leadsOut(pathFrom(this.#options.out, path)))
      )
        throw new UserError('the record puts it outside this project, where pull writes nothing');
      const subject = this.#subjectOf(stored, path, this.#entries.get(stored.id));
      const { file, template } = await localSide(path);
      const pulled = !file
        ? pullNewFile(subject, this.#options)
        : template
          ? await pullIntoTemplate(subject, template, file, this.#options)
          : pullIntoFile(subject, file, this.#options);
      const entry = this.#options.dryRun ? undefined : this.#write(pulled);
      await this.#report.pulled(template?.path ?? path, stored.workflow, pulled, !file);
      return entry;
    } catch (error) {
      const refusal = refusalOf(error);
      if (refusal === undefined) throw error;
      tell(
        `error: ${maskOfSecretsIn(stored.workflow.json)(`cannot pull "${stored.workflow.name}" into ${path}: ${refusal}`)}`,
      );
      exitWith(EXIT.trouble);
      return undefined;
    }
  }

  #subjectOf({ id, workflow }: StoredWorkflow, path: string, last: Entry | undefined): Subject {
    const file = this.#record.fileOf(path);
    const bindings = bindingsFor(path, this.#target, this.#exports);
    return { stored: workflow, path, bindings, last: last ? { ...last, file } : blankEntry(file, id) };
  }

  #write({ writes, entry }: Pulled): Entry {
    for (const [path, text] of writes) writeWhole(path, text);
    return entry;
  }
}

/** What the template builds, which may be ahead of its export. Failing that, the export. */
async function localSide(path: string): Promise<{ file?: Workflow; template?: Template }> {
  const template = templateOf(path);
  if (template && !isInProject(template.path))
    throw new UserError(`pull runs only this project's templates, and ${template.path} is none`);
  const built = template && (await buildOrRefuse(template));
  if (built) return { file: built, template };
  if (!existsSync(path)) return {};
  const { bytes, workflow } = await readWorkflow(path);
  checkEncoding(path, bytes);
  for (const namesake of template ? [] : namesakesOf(path)) {
    const file = await buildOrRefuse(namesake);
    if (file && areVersions(file, workflow)) return { file, template: namesake };
  }
  return { file: workflow };
}

function buildOrRefuse(template: Template): Promise<Workflow | undefined> {
  return builtFrom(template).catch((error: unknown) => {
    const { place, message } = failureOf(template.path, error);
    throw new UserError(`${place}: ${message}`);
  });
}
