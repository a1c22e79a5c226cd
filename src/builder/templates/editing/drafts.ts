import { resolve } from 'node:path';
import type { JsonObject } from '../../../common/json.ts';
import { toWorkflow, type Workflow } from '../../../export/workflow.ts';
import { isInProject } from '../../../project/folders.ts';
import { loaderFor, type Load } from '../load.ts';
import { siblingsOf } from '../usual-folders.ts';
import { buildTemplate, type Template } from '../templates.ts';
import type { Sources } from './sources.ts';

interface Build {
  readonly text: string | undefined;
  readonly sources: Sources;
}

/** Builds a template from texts that are not on disk. */
export class Drafts {
  readonly #template: Template;
  readonly #load: Load;
  #drafts: Sources = new Map();
  #read = new Map<string, string>();
  #others: Map<Template, Build> | undefined;

  constructor(template: Template) {
    this.#template = template;
    this.#load = loaderFor(undefined, (path, onDisk) => {
      const text = this.#drafts.get(path) ?? onDisk;
      if (isInProject(path) && !/[\\/]node_modules[\\/]/.test(path)) this.#read.set(path, text);
      return text;
    });
  }

  /** The project's own files that the template runs, as they are on disk. */
  async sources(): Promise<Sources> {
    return (await this.#build(this.#template, new Map())).sources;
  }

  /** Undefined if the build fails. */
  async workflowFrom(drafts: Sources): Promise<Workflow | undefined> {
    const { text } = await this.#build(this.#template, drafts);
    return text === undefined ? undefined : toWorkflow(JSON.parse(text) as JsonObject);
  }

  /** Another template whose export the drafts would change. */
  async otherChangedBy(drafts: Sources, since: Sources): Promise<Template | undefined> {
    if (!this.#others) {
      this.#others = new Map();
      for (const other of siblingsOf(this.#template))
        if (resolve(other.path) !== resolve(this.#template.path))
          this.#others.set(other, await this.#build(other, new Map()));
    }
    const changed = [...drafts.keys()].filter((path) => drafts.get(path) !== since.get(path));
    for (const [other, { text, sources }] of this.#others) {
      if (text === undefined || !changed.some((path) => sources.has(path))) continue;
      if ((await this.#build(other, drafts)).text !== (await this.#build(other, since)).text) return other;
    }
    return undefined;
  }

  async #build(template: Template, drafts: Sources): Promise<Build> {
    [this.#drafts, this.#read] = [drafts, new Map<string, string>()];
    const text = await buildTemplate(template, this.#load).catch(() => undefined);
    return { text, sources: this.#read };
  }
}
