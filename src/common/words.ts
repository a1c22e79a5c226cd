/** A set from names that are written with spaces between them, which keeps a long list readable. */
export function words(list: string): ReadonlySet<string> {
  return new Set(list.trim().split(/\s+/));
}
