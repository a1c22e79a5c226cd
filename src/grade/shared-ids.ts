// n8n gives each new node a random id, which survives export and import. Two uploads that share one have one origin.
import { groupBy } from '../common/group-by.ts';
import type { Workflow } from '../export/workflow.ts';
import { OWN_NODE_IDS } from './own-ids.generated.ts';

export interface SharedIds {
  readonly students: readonly string[];
  /** How many ids at least two of the uploads have. */
  readonly ids: number;
  /** The exports that flowlatch ships are among the uploads. */
  readonly withOwnExports: boolean;
}

/** Ids such as `1` or `node-2` are typed or generated, and match by chance. */
const RANDOM_ID = /^[\da-f]{8}(?:-[\da-f]{4}){4}[\da-f]{8}$/i;
const MOST_IDS = 500;

export function nodeIdsOf(workflows: readonly Workflow[]): string[] {
  const ids = workflows.flatMap(({ nodes }) => nodes.map(({ json }) => json.id));
  return [...new Set(ids.filter((id): id is string => typeof id === 'string' && RANDOM_ID.test(id)))].slice(
    0,
    MOST_IDS,
  );
}

const OURS = 0;

/** Gathers uploads into groups that are joined by shared ids. */
export class IdRegister {
  readonly #names: string[] = [];
  /** For each upload, an earlier one of its group, or itself. */
  readonly #joinedTo: number[] = [];
  readonly #firstHolder = new Map<string, number>();
  readonly #shared = new Set<string>();

  constructor() {
    this.add('', OWN_NODE_IDS);
  }

  add(student: string, ids: readonly string[]): void {
    const upload = this.#names.push(student) - 1;
    this.#joinedTo.push(upload);
    for (const id of ids) {
      const holder = this.#firstHolder.get(id);
      if (holder === undefined) this.#firstHolder.set(id, upload);
      else {
        this.#shared.add(id);
        const groups = [this.#groupOf(holder), this.#groupOf(upload)];
        this.#joinedTo[Math.max(...groups)] = Math.min(...groups);
      }
    }
  }

  groups(): SharedIds[] {
    const members = groupBy(this.#names.keys(), (upload) => this.#groupOf(upload));
    const ids = groupBy(this.#shared, (id) => this.#groupOf(this.#firstHolder.get(id)!));
    return [...ids].map(([group, { length }]) => ({
      students: members
        .get(group)!
        .filter((upload) => upload !== OURS)
        .map((upload) => this.#names[upload]!),
      ids: length,
      withOwnExports: group === OURS,
    }));
  }

  #groupOf(upload: number): number {
    let group = upload;
    while (this.#joinedTo[group] !== group) group = this.#joinedTo[group]!;
    return (this.#joinedTo[upload] = group);
  }
}
