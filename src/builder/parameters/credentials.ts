import { closest, distance } from 'fastest-levenshtein';
import type { JsonObject } from '../../common/json.ts';
import { builtInTypes, descriptionsOf, type KnownType } from '../../nodes/catalog/catalog.ts';

/** The credential types that any version of a node has. */
export function credentialTypesOf(type: string): string[] {
  return [
    ...new Set(descriptionsOf(type).flatMap(({ credentials = [] }) => credentials.map(({ name }) => name))),
  ];
}

/** The parameters in which the user chooses a credential type, as in HTTP Request. */
export function credentialChoosers({ description }: Pick<KnownType, 'description'>): string[] {
  return description.parameters.filter(({ type }) => type === 'credentialsSelect').map(({ name }) => name);
}

/**
 * Why a credential type is misspelt, if it is. n8n ignores a credential of a type that the node does not ask for, and
 * exports keep those of earlier choices, so one that some other node has is no mistake.
 */
export function misspeltCredential(
  known: KnownType,
  parameters: JsonObject,
  written: string,
): string | undefined {
  const choosers = credentialChoosers(known);
  const chosen = choosers.map((name) => parameters[name]).filter((value) => typeof value === 'string');
  const own = [...new Set([...chosen, ...credentialTypesOf(known.type)])];
  if (own.includes(written)) return undefined;
  // Some types belong to no node, so among these only one that is close to the chosen type is known to be wrong.
  const isClose = own.length > 0 && distance(written.toLowerCase(), closest(written, own).toLowerCase()) <= 3;
  if (choosers.length > 0 && !isClose) return undefined;
  if (builtInTypes().some((type) => credentialTypesOf(type).includes(written))) return undefined;
  return `it has no credential type "${written}": it has ${own.join(', ') || 'none'}`;
}
