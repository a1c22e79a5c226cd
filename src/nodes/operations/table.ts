/**
 * What running a node does beyond its own items:
 * nothing, `store` in n8n's own Data Tables, `read` an outside system, call a `model`, or `act` outside n8n.
 */
export type EffectKind = 'none' | 'store' | 'read' | 'model' | 'act';

/**
 * What an action does to the owner. `send` is a message to a recipient, `publish` is public, `add` is a new row, file,
 * event or task in the owner's own system, and `prepare` is a draft or a label.
 */
export type Action =
  'send' | 'publish' | 'pay' | 'delete' | 'execute' | 'overwrite' | 'add' | 'prepare' | 'other';

export type Meaning = Exclude<EffectKind, 'act'> | Action;

/** Reads one of a node's parameters, with defaults filled in. */
export type Setting = (...keys: string[]) => unknown;

/** A table from lists of words, which is how several hundred names stay readable. */
export function table(lists: Partial<Record<Meaning, string>>, prefix = ''): Map<string, Meaning> {
  const meanings = new Map<string, Meaning>();
  for (const [meaning, list] of Object.entries(lists)) {
    for (const word of list.trim().split(/\s+/)) meanings.set(prefix + word, meaning as Meaning);
  }
  return meanings;
}
