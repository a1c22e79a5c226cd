import { UserError } from '../common/user-error.ts';

/** `build` runs a template without its types, and a misspelt key would otherwise be dropped in silence. */
export function checkKeys(given: object, known: readonly string[], refusal: string): void {
  const unknown = Object.keys(given).find((key) => !known.includes(key));
  if (unknown !== undefined) throw new UserError(`${refusal} "${unknown}": it has ${known.join(', ')}`);
}
