// What can be said of a type that the catalog lacks.
import { likelyMeant } from '../../common/likely.ts';
import { BASE, LANGCHAIN } from '../../export/workflow.ts';
import { builtInTypes, lookUp } from './catalog.ts';
import { shortName } from './type-label.ts';

export interface UnknownType {
  /** A newer n8n might have it. */
  readonly isPossible: boolean;
  readonly likely: string | undefined;
}

/** The names that n8n asks of a community package, its folder of custom nodes, and its own further packages. */
const OTHER_PACKAGE = /^(?:(?:@[^/]+\/)?n8n-nodes-.+|CUSTOM|@n8n\/.+)\.[^.]+$/;

/** One of n8n's two packages, with a scope too many or too few. */
const MISSPELT_PACKAGE = /^(?:@n8n\/)?(?:n8n-)?(?:nodes-)?(?:base|langchain)\./;

/** Undefined for a community node. */
export function unknownType(type: string): UnknownType | undefined {
  const isOwnPackage = type.startsWith(BASE) || type.startsWith(LANGCHAIN);
  if (!isOwnPackage && OTHER_PACKAGE.test(type) && !MISSPELT_PACKAGE.test(type)) return undefined;
  const name = shortName(type);
  const types = builtInTypes();
  const packages = type.includes('langchain') ? [LANGCHAIN, BASE] : [BASE, LANGCHAIN];
  const same =
    packages.map((prefix) => prefix + name).find((one) => lookUp(one)) ??
    types.find((one) => stemOf(shortName(one)) === stemOf(name));
  if (same) return { isPossible: false, likely: same };
  const names = types.map(shortName);
  const near =
    likelyMeant(name, names) ??
    names.filter((one) => one.length > 3 && name.startsWith(one)).sort((a, b) => b.length - a.length)[0];
  return { isPossible: isOwnPackage, likely: near && types[names.indexOf(near)] };
}

/** n8n would not add a type that differs from one of its own only in case, punctuation or a plural. */
function stemOf(name: string): string {
  return name.toLowerCase().replace(/[^a-z\d]|s$/g, '');
}
