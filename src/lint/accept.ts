/** Ends the advice of a finding that may be meant. */
export function orAccept(rule: string, when = 'if it is meant'): string {
  return `${when}, add ${rule} to "ignore" in the config`;
}
