import type { Turn } from './state.ts';
import { asInN8n } from './stops.ts';

/**
 * Whether a condition's pattern, bare or as `/pattern/flags`, matches. It runs in the sandbox, where its work is
 * counted, since a pattern such as `(a+)+$` can take for ever.
 */
export function matchesPattern(turn: Turn, text: string, pattern: string): boolean {
  const [, source = pattern, flags = ''] = /^\/(.*)\/([gimusy]*)$/.exec(pattern) ?? [];
  // A pattern that is malformed fails here, in V8's words.
  asInN8n(() => new RegExp(source, flags));
  return turn.run.sandbox.matches(turn, source, flags, text);
}
