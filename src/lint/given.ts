// Finds a workflow by its id among the files that were given.
import { tryParse, type JsonObject } from '../common/json.ts';
import { remembered } from '../common/remembered.ts';
import { decode, readExport, workflowsIn, type Export } from '../export/read.ts';
import { toWorkflow } from '../export/workflow.ts';
import { idOf, idsOf } from '../nodes/sub-workflow.ts';
import { lintExport, type LintOptions } from './lint.ts';
import type { Tally } from './verdict.ts';

export interface GivenFile {
  /** It is asked for whenever it is needed, and not kept. Undefined if it cannot be read. */
  content(): Uint8Array | string | undefined;
  options(): LintOptions;
}

export type Links = Required<Pick<LintOptions, 'findWorkflow' | 'foundIn'>>;

/** Where a workflow is, with its place among those of the file. */
interface Place {
  readonly file: GivenFile;
  readonly at: number;
}

/** The files that may hold the workflow with an id. */
export type Search = (id: string) => readonly GivenFile[];

export function linksAmong(list: () => readonly GivenFile[]): Links {
  return linksThrough(idIndex(list));
}

/**
 * The first search that finds an id decides, and an id that two workflows have there links to neither.
 * Nothing is read until a workflow is asked for. Each answer is a new `Workflow`, so that what was worked out for one
 * caller never reaches another, and the order of the files cannot matter.
 */
export function linksThrough(...searches: Search[]): Links {
  let last: { file: GivenFile; workflows: JsonObject[] } | undefined;
  const jsonIn = (file: GivenFile): JsonObject[] => {
    if (last?.file !== file) last = { file, workflows: workflowsIn(exportOf(file)).map(({ json }) => json) };
    return last.workflows;
  };
  const idsIn = remembered((file: GivenFile) => jsonIn(file).map(idsOf));
  const placeOf = remembered((id: string): Place | undefined => {
    for (const search of searches) {
      const places = search(id).flatMap((file) =>
        idsIn(file).flatMap((ids, at) => (ids.includes(id) ? { file, at } : [])),
      );
      if (places.length > 0) return places.length === 1 ? places[0] : undefined;
    }
    return undefined;
  });
  const findWorkflow: Links['findWorkflow'] = (id) => {
    const place = placeOf(id);
    const json = place && jsonIn(place.file)[place.at];
    return json && toWorkflow(json);
  };
  const talliesIn = remembered((file: GivenFile): (readonly Tally[])[] => {
    const { verdicts = [] } = lintExport(exportOf(file), { ...file.options(), findWorkflow });
    return verdicts.map(({ found }) => found);
  });
  return {
    findWorkflow,
    foundIn(id) {
      const place = placeOf(id);
      return place && talliesIn(place.file)[place.at];
    },
  };
}

function exportOf(file: GivenFile): Export {
  return readExport(file.content() ?? '');
}

/** Nearly all ids in a file are the UUIDs of its nodes, and n8n gives a workflow none, so those are indexed apart. */
const UUID = '[\\da-f]{8}-[\\da-f-]{27}';
const IS_UUID = new RegExp(`^${UUID}$`);
const UUIDS = new RegExp(`"id"\\s*:\\s*("${UUID}")`, 'g');
const OTHER_IDS = new RegExp(`"id"\\s*:\\s*(?!"${UUID}")("[^"]{1,200}"|\\d{1,20})`, 'g');

/** The files in which something has an id. Searching their text takes a fraction of the time of parsing them. */
export function idIndex(list: () => readonly GivenFile[]): Search {
  let files: readonly GivenFile[] | undefined;
  const indexBy = remembered((pattern: RegExp) => {
    const index = new Map<string, GivenFile[]>();
    for (const file of (files ??= list())) {
      for (const [, written] of textOf(file).matchAll(pattern)) {
        const id = idOf({ id: tryParse(written!) ?? null }) ?? '';
        const holders = index.get(id);
        if (!holders) index.set(id, [file]);
        else if (holders.at(-1) !== file) holders.push(file);
      }
    }
    return index;
  });
  return (id) => indexBy(IS_UUID.test(id) ? UUIDS : OTHER_IDS).get(id) ?? [];
}

function textOf(file: GivenFile): string {
  const content = file.content() ?? '';
  const text = typeof content === 'string' ? content : decode(content);
  const isEncodedTwice = /^\s*"/.test(text);
  return isEncodedTwice ? readExport(text).text : text;
}
