import type { ESTree } from 'meriyah';
import type { Tree } from '../../../script/tree.ts';
import { becoming, marked, marksIn, OWN, type Value } from '../value.ts';
import type { Tracer } from './tracer.ts';

/** A call of a built-in. A method has an `object`, whose value is `target`. */
export interface Call {
  readonly tree: ESTree.CallExpression | ESTree.NewExpression;
  readonly name: string;
  readonly object: Tree | undefined;
  readonly target: Value;
  readonly args: readonly Value[];
}

const SLICES = new Set(['slice', 'substring', 'substr']);
const SEARCHES = new Set(['indexOf', 'lastIndexOf', 'search']);
const CUTTERS = new Set(['match', 'matchAll', 'exec', 'replace', 'replaceAll', 'split']);

const FENCE = /```|`\{3\}/;
/** `'{'` or `/\{/`. */
const BRACKET = /^['"/]\\?[{}[\]]['"/]\w*$/;
/** `\{.*`, and the other ways to write "a bracket, and then anything". */
const BRACKETED = /(?:\\\[|\{)\(?(?:\[\\[sw]\\[sw]\]|\[\^[\\{}]*\]|\.|\(\?:\.\|\\n\))[*+]/i;
/** `^[^{]*`: all that comes before the first bracket. */
const LEAD_IN = /\^(?:\[\^\\?[{[][\\{[]*\][*+]|(?:\[\\s\\S\]|\.)\*\?\(?(?:\?=)?\\?\{)/;

/** The value of a call that looks for the JSON in a reply, or cuts it out. Undefined for any other call. */
export function cutBy(tracer: Tracer, call: Call, result: Value): Value | undefined {
  const { name, target, args } = call;
  if (SLICES.has(name)) return args.some(isPosition) || tracer.seeksFence ? cut(target) : target;
  const pattern = patternOf(tracer, call);
  const isFence = FENCE.test(pattern);
  // Replacing a single bracket repairs text, and cuts nothing out.
  const isBracket = BRACKET.test(pattern) && !name.startsWith('replace');
  if (!isFence && !isBracket && !BRACKETED.test(pattern) && !LEAD_IN.test(pattern)) return undefined;
  if (SEARCHES.has(name)) return marked(becoming('status', target.marks));
  if (CUTTERS.has(name)) return cut(result);
  tracer.seeksFence ||= isFence;
  // Whether a reply has a fence says nothing about its content.
  return isFence ? OWN : undefined;
}

/** The source of what a call searches for. */
function patternOf(tracer: Tracer, { tree, name, object }: Call): string {
  const written = tracer.source(name === 'exec' ? object : tree.arguments[0]);
  return tracer.source(tracer.scope.patterns.get(written)) || written;
}

function isPosition({ marks }: Value): boolean {
  return marks.some(({ kind }) => kind === 'status');
}

/** Raw text becomes a piece of itself. */
function cut(value: Value): Value {
  return marked(marksIn(value).map((mark) => (mark.kind === 'text' ? { ...mark, kind: 'cut' } : mark)));
}
