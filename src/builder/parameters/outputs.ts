// The fields of an app node's items, as the compiler sees them. n8n's schemas are samples, so a build does not go by them.
import { fact } from '../../common/fact.ts';
import type { JsonObject } from '../../common/json.ts';
import type { KnownType } from '../../nodes/catalog/catalog.ts';
import samples from '../../run/answers/outputs.json' with { type: 'json' };
import { SAMPLED, type Fields } from '../shape.ts';
import { membersOf, selectorOf, SELECTORS, SEND_AND_WAIT, type Members } from './schema.ts';

const SAMPLES: Record<string, string | undefined> = samples;

/** The parameters that switch between two forms of an item. */
const FORM_SWITCHES = ['simple', 'simplify'] as const;

/** The resources whose fields are the user's own columns or properties, in the nodes that have no column mapping. */
const OWN_FIELDS = ['row', 'record', 'databasePage', 'document', 'customObject', 'item', 'report'];

/** A download keeps its input's fields, and a question gives the answer, whatever their samples say. */
const OTHER_FIELDS = ['download', SEND_AND_WAIT];

/** Whether the user picks the fields that come back, in a parameter or an option. */
function picksFields(known: KnownType, chosen: JsonObject): boolean {
  const has = (members: Members): boolean => !!members.get('fields')?.some(({ kind }) => kind !== 'object');
  const members = membersOf(known, chosen);
  return (
    has(members) || [...members.values()].flat().some((one) => one.kind === 'object' && has(one.members))
  );
}

const mapsColumns = fact(({ description }: KnownType) =>
  description.parameters.some(({ type }) => type === 'resourceMapper'),
);

/** Undefined where the item is untyped. */
export function sampledFields(known: KnownType, parameters: JsonObject): Fields | undefined {
  if (known.variant !== 'node' || mapsColumns(known) || FORM_SWITCHES.some((name) => name in parameters))
    return undefined;
  const chosen: Record<string, string> = {};
  for (const name of SELECTORS) {
    const selector = selectorOf(known, name, chosen);
    if (selector) chosen[name] = (parameters[name] ?? selector.byDefault) as string;
  }
  const { operation, ...resource } = chosen;
  const sampleOf = (one: unknown): JsonObject => {
    const key = [known.type, Math.floor(known.version), ...Object.values(resource), one].join(' ');
    return JSON.parse(SAMPLES[key] ?? '{}') as JsonObject;
  };
  const own = sampleOf(operation);
  if (Object.keys(own).length === 0 || OWN_FIELDS.includes(resource.resource!)) return undefined;
  if (OTHER_FIELDS.includes(operation!) || picksFields(known, chosen)) return undefined;
  // One sample lacks the fields that were empty in it, and those of the resource's other operations fill many gaps.
  const others = selectorOf(known, 'operation', resource)!.choices.filter(
    (one) => !OTHER_FIELDS.includes(one as string),
  );
  const names = ['error', ...others.flatMap((one) => Object.keys(sampleOf(one)))];
  return {
    ...Object.fromEntries(names.map((name) => [name, own[name] === '' ? 'string' : 'unknown'] as const)),
    [SAMPLED]: true,
  };
}
