// What an export holds in place of the things that differ from one environment to the next. `push` fills them in.
// Exports are stored, so these spellings never change.

const REFERENCE = 'workflow:';

/** Stands for the id of the project's workflow of this name. */
export function referenceTo(name: string): string {
  return REFERENCE + name;
}

/** Undefined for an id of n8n's own, which has no colon. */
export function referredName(id: string): string | undefined {
  return id.startsWith(REFERENCE) ? id.slice(REFERENCE.length) : undefined;
}

export const VALUE_NAME = /^[A-Za-z][A-Za-z\d]*(?:_[A-Za-z\d]+)*$/;

/** Stands for one of an environment's `values`. */
export function valuePlaceholder(name: string): string {
  return `__env.${name}__`;
}

export const VALUE_PLACEHOLDER = /__env\.([A-Za-z]\w*?)__/g;

/** Stands for a secret that `pull` did not write. */
export const SECRET_PLACEHOLDER = '<SECRET_KEPT_IN_N8N>';
