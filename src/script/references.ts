import type { Span } from '../export/location.ts';
import { readPython } from './python/python.ts';
import { readsOf, type Read } from './reads.ts';
import type { Script } from './script.ts';
import { spanOf, type Place } from './tree.ts';

/** A use of another node by a name that is written out. */
export interface NodeReference {
  readonly name: string;
  readonly span: Span;
  readonly access: Read['access'];
  /** It is in a `try`, or the script asks whether a node has run, so it is ready for one that has not. */
  readonly isGuarded: boolean;
}

export function referencesOf(script: Script): NodeReference[] {
  if (script.language === 'python')
    return readPython(script).references.map((reference) => ({ ...reference, access: 'one' }));
  const asksIfRun = script.text.includes('isExecuted');
  return readsOf(script).flatMap(({ reference, access, place }) => {
    if (!reference?.name) return [];
    return [
      { name: reference.name, span: spanOf(reference.tree), access, isGuarded: asksIfRun || isInTry(place) },
    ];
  });
}

function isInTry(place: Place): boolean {
  for (let outer: Place | undefined = place; outer; outer = outer.parent)
    if (outer.key === 'block') return true;
  return false;
}

const MENTION = /\$(?:(?:items)?\s*\(|node\b)(?:\s*(?:\[\s*)?(?:'([^'\\]*)'|"([^"\\]*)")|\.(\w+))?/g;

/**
 * Whether JavaScript surely refers to no node but those that `isFine` accepts, going by its text alone.
 * That is true of nearly every script, and spares parsing it.
 */
export function mentionsOnly(text: string, isFine: (name: string) => boolean): boolean {
  MENTION.lastIndex = 0;
  for (let match = MENTION.exec(text); match; match = MENTION.exec(text)) {
    const name = match[1] ?? match[2] ?? match[3];
    if (name === undefined || !isFine(name)) return false;
  }
  return true;
}
