import { forEachString, type JsonObject } from '../common/json.ts';
import { mapStrings } from '../common/map-strings.ts';
import { UserError } from '../common/user-error.ts';
import { checkKeys } from './options.ts';
import { reference, type Referred } from './references.ts';
import type { BuiltWorkflow } from './workflow.ts';

export interface Amendments {
  /** The workflow that n8n runs when this one fails. */
  readonly errorWorkflow?: Referred;
  /** By node name, `{ at: [x, y] }`. */
  readonly canvas?: Readonly<Record<string, { readonly at: readonly number[] }>>;
  /** By node name: words that occur once in its parameters, and those that take their place. */
  readonly wording?: Readonly<Record<string, Readonly<Record<string, string>>>>;
}

/** Changes a workflow whose nodes the template does not write itself, such as one from `triage()`. */
export function amend(built: BuiltWorkflow, amendments: Amendments): BuiltWorkflow {
  checkKeys(amendments, ['errorWorkflow', 'canvas', 'wording'], 'amend() has no option');
  const { errorWorkflow, canvas = {}, wording = {} } = amendments;
  const amended = structuredClone(built);
  const nodeNamed = (name: string): JsonObject => {
    const node = amended.nodes.find((one) => one.name === name);
    if (!node) throw new UserError(`node "${name}": amend() names it, but the workflow has no such node`);
    return node;
  };
  if ('errorWorkflow' in amendments) amended.settings.errorWorkflow = reference(errorWorkflow!).value;
  for (const [name, { at }] of Object.entries(canvas)) nodeNamed(name).position = [...at];
  for (const [name, changes] of Object.entries(wording))
    for (const [old, words] of Object.entries(changes)) reword(nodeNamed(name), old, words);
  return amended;
}

export function occurrencesIn(node: JsonObject, words: string): number {
  let count = 0;
  forEachString(node.parameters, (text) => (count += text.split(words).length - 1));
  return count;
}

function reword(node: JsonObject, old: string, words: string): void {
  const count = occurrencesIn(node, old);
  if (count !== 1)
    throw new UserError(
      `node "${node.name as string}": amend() needs ${JSON.stringify(old)} once in its parameters, and finds it ${count} times`,
    );
  node.parameters = mapStrings(node.parameters, (text) => text.replace(old, () => words));
}
