// Two expressions in three are one read and nothing else. They need no parser.
import type { Span } from '../export/location.ts';
import { FORBIDDEN_NAMES } from './forbidden-names.ts';

/** A read such as `$('A').item.json.b`. Positions index the expression. */
export interface PlainRead {
  readonly reference: {
    /** Undefined for the node's own input. */
    readonly name: string | undefined;
    readonly span: Span;
    readonly access: 'paired' | 'current' | 'one';
    readonly isGuarded: false;
  };
  readonly start: number;
  /** The keys after `json`, each with where it ends. */
  readonly keys: readonly { readonly key: string; readonly end: number; readonly isOptional: boolean }[];
}

const QUOTED = String.raw`'[^'\\\r\n]+'|"[^"\\\r\n]+"`;
const START = new RegExp(
  String.raw`( *)\$(?:\((${QUOTED})\)\.(item|first\(\))\.|node\[(${QUOTED})\]\.)?json`,
  'y',
);
const KEY = new RegExp(String.raw`(\?)?\.([A-Za-z_]\w*)|\[(${QUOTED}|0|[1-9]\d{0,5})\]`, 'y');
const END = / *$/y;

export function plainRead(source: string): PlainRead | undefined {
  START.lastIndex = 0;
  const head = START.exec(source);
  if (!head) return undefined;
  const keys = [];
  let end = (KEY.lastIndex = START.lastIndex);
  for (let step = KEY.exec(source); step; step = KEY.exec(source)) {
    const key = step[2] ?? (step[3]![0]! > '/' ? step[3]! : step[3]!.slice(1, -1));
    if (FORBIDDEN_NAMES.has(key)) return undefined;
    keys.push({ key, end: (end = KEY.lastIndex), isOptional: !!step[1] });
  }
  END.lastIndex = end;
  if (keys.length === 0 || !END.test(source)) return undefined;

  const start = head[1]!.length;
  const quoted = head[2] ?? head[4];
  const from = quoted ? source.indexOf(quoted) : start;
  const span = { start: from, end: from + (quoted ?? '$json').length };
  const access = head[3] === undefined ? 'current' : head[3] === 'item' ? 'paired' : 'one';
  return { reference: { name: quoted?.slice(1, -1), span, access, isGuarded: false }, start, keys };
}
