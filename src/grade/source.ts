import { isObject, type JsonObject } from '../common/json.ts';
import type { Workflow } from '../export/workflow.ts';
import type { Step } from '../run/types.ts';
import { placesOf } from './places.ts';

/** The record that a workflow gives to its model. */
export interface Source {
  readonly id: string;
  readonly profile?: string;
  readonly text?: string;
}

/** The steps that prepare the first attempt. One node can hold both the record and a typed-in reply. */
export function stepsBeforeReply(workflow: Workflow, route: readonly Step[]): readonly Step[] {
  const places = placesOf(workflow);
  const first = route.findIndex(({ node }) => places.has(workflow.byName.get(node)!));
  return first < 0 ? route : route.slice(0, first + 1);
}

export function sourceOfRun(workflow: Workflow, route: readonly Step[]): Source | undefined {
  return sourceIn(stepsBeforeReply(workflow, route));
}

/** The record as it last appears in some steps. */
export function sourceIn(steps: readonly Step[]): Source | undefined {
  const sources = steps.flatMap((step) => sourcesOf(step).slice(0, 1));
  const last = sources.at(-1);
  if (!last) return undefined;
  const same = sources.filter(({ id }) => id === last.id);
  return {
    id: last.id,
    profile: same.findLast(({ profile }) => profile)?.profile,
    text: same.findLast(({ text }) => text)?.text,
  };
}

export function sourcesOf({ outputs }: Step): Source[] {
  return outputs.flat().flatMap((item) => sourceOf(item) ?? []);
}

const ID_NAME = /(?:^|[_ -])id$/i;
const ID_VALUE = /^[A-Z]{2,10}(?:-[A-Z]{2,10})?-\d{1,10}$/;
const PROFILE = /^(?:lab_paper|company_email)$/;

/** Fields go by the lesson's names, or else by the look of their values. */
function sourceOf(item: JsonObject): Source | undefined {
  const fields = textFieldsOf(item);
  const find = (fits: (name: string, value: string) => boolean): string | undefined =>
    fields.find(([name, value]) => fits(name, value))?.[1];
  const id =
    (typeof item.item_id === 'number' ? `${item.item_id}` : undefined) ??
    find((name) => name === 'item_id') ??
    find((_, value) => ID_VALUE.test(value)) ??
    find((name) => ID_NAME.test(name));
  if (!id || id.includes('{{')) return undefined;
  const profile = find((name) => name === 'profile') ?? find((_, value) => PROFILE.test(value));
  return { id, profile, text: find((name) => name === 'source_text') };
}

/** An item's own texts, and then those one level down, as in a webhook's `body`. */
export function textFieldsOf(item: JsonObject): [name: string, value: string][] {
  return [item, ...Object.values(item).filter(isObject)]
    .flatMap((holder) => Object.entries(holder))
    .filter((field): field is [string, string] => typeof field[1] === 'string' && field[1] !== '');
}
