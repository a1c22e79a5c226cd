// Finds the export of a workflow that another one runs, or has as its error workflow.
import { dirname, relative, resolve, sep } from 'node:path';
import { groupBy } from '../common/group-by.ts';
import { referredName } from '../export/placeholders.ts';
import { readExport, workflowsIn } from '../export/read.ts';
import type { Workflow } from '../export/workflow.ts';
import { idsOf } from '../nodes/sub-workflow.ts';
import { findFiles, readText } from './files.ts';

export interface ExportFile {
  readonly path: string;
  readonly workflow: Workflow;
}

/** `pull` ends a file's name with the workflow's id, so that it is found without reading the others. */
const ID_IN_NAME = /\.([\w-]+)\.json$/;

/** The exports at hand, and those that lie with them on disk. It reads a file once, and only when it must. */
export class LinkedExports {
  readonly #known = new Map<string, ExportFile | undefined>();
  readonly #given: readonly ExportFile[];
  readonly #mayRead: (path: string) => boolean;
  readonly #listings = new Map<string, Map<string | undefined, string[]>>();

  /** Those that are `given` count in place of what is on disk. */
  constructor(given: readonly ExportFile[] = [], mayRead: (path: string) => boolean = () => true) {
    this.#given = given;
    this.#mayRead = mayRead;
    for (const file of given) this.#known.set(resolve(file.path), file);
  }

  /** Every export that an id or a reference in the file at `from` can mean. */
  matching(id: string, from: string): ExportFile[] {
    return this.matchingIn(homeOf(from), id);
  }

  matchingIn(home: string, id: string): ExportFile[] {
    const listing = this.#listing(home);
    const paths = referredName(id) === undefined ? (listing.get(id) ?? []) : [...listing.values()].flat();
    const all = new Set([...this.#given, ...paths.flatMap((path) => this.at(path) ?? [])]);
    return [...all].filter(({ workflow }) => idsOf(workflow.json).includes(id));
  }

  /** Undefined unless the file holds just one workflow. */
  at(path: string): ExportFile | undefined {
    const key = resolve(path);
    if (!this.#known.has(key)) {
      const workflow = this.#mayRead(path) ? soleWorkflowAt(path) : undefined;
      this.#known.set(key, workflow && { path, workflow });
    }
    return this.#known.get(key);
  }

  /** The exports in a folder and below it. */
  within(folder: string, isWanted: (path: string) => boolean): ExportFile[] {
    return [...this.#listing(folder).values()]
      .flat()
      .filter(isWanted)
      .flatMap((path) => this.at(path) ?? []);
  }

  /** The paths by the id in their names. */
  #listing(folder: string): Map<string | undefined, string[]> {
    if (!this.#listings.has(folder)) {
      const paths = [...findFiles([folder], /\.json$/i)].map(({ path }) => path);
      this.#listings.set(
        folder,
        groupBy(paths, (path) => ID_IN_NAME.exec(path)?.[1]),
      );
    }
    return this.#listings.get(folder)!;
  }
}

/** The `workflows` folder that an export is in, or else its own. */
export function homeOf(path: string): string {
  const steps = resolve(dirname(path)).split(sep);
  const at = steps.lastIndexOf('workflows');
  return relative('.', (at < 0 ? steps : steps.slice(0, at + 1)).join(sep)) || '.';
}

function soleWorkflowAt(path: string): Workflow | undefined {
  try {
    const read = readExport(readText(path));
    const [only, other] = workflowsIn(read);
    return read.fault || other ? undefined : only;
  } catch {
    // Whatever is wrong with the file is reported when the file itself is checked.
    return undefined;
  }
}
