/** A rule's advice may end with how to accept the finding in a config, as a last step or as an alternative. */
const LAST_STEP = /,? and (?:ignore|allow) [^,;]* in (?:the|your project's) config$/;
const ALTERNATIVE = /(?:; (?:or|if)\b[^;]*|, or [^,;]*) in (?:the|your project's) config$/;

/** The page and a student have no config, so they get the advice without that. */
export function withoutConfig(advice: string): string {
  return advice.replace(LAST_STEP, '').replace(ALTERNATIVE, '');
}
