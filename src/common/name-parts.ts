/** The words and numbers of a name in any style: `myAPIKey_2` gives my, API, Key and 2. */
export function nameParts(name: string): string[] {
  return name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g) ?? [];
}
