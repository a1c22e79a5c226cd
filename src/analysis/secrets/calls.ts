// Keys and passwords that JavaScript or Python hands to a function. A pattern serves both, and needs no parse.

import type { Hit } from './formats.ts';
import { isPassword } from './judge.ts';

/** From Node's crypto, jsonwebtoken, jose, CryptoJS and Web Crypto, and Python's hmac, PyJWT, PyCryptodome, cryptography, requests and smtplib. */
const CALLS: readonly (readonly [callee: RegExp, position: number, kind: string])[] = [
  [
    /(?:createHmac|Hmac(?:SHA|MD)\d+|(?:jwt|jsonwebtoken\W*)\.(?:sign|verify|encode|decode))$/i,
    1,
    'a signing key',
  ],
  [/(?:hmac\.(?:new|digest|HMAC)|createSecretKey|\)\s*\.sign)$/i, 0, 'a signing key'],
  [
    /(?:create(?:De)?cipher(?:iv)?|(?:AES|DES|Rabbit|RC4)\.(?:en|de)crypt|importKey)$/i,
    1,
    'an encryption key',
  ],
  [
    /(?:(?:AES|DES3?)\.new|Fernet|AESGCM|algorithms\.AES|(?:scrypt|pbkdf2)(?:Sync)?)$/,
    0,
    'an encryption key',
  ],
  [/(?:\.login|(?:Basic|Digest)Auth|\bauth ?= ?)$/, 1, 'a password'],
];

export const CALLEE = `(?:${CALLS.map(([{ source }]) => source.slice(0, -1)).join('|')})`;
const BRACKET = new RegExp(`\\((?<=${CALLEE}.)`, 'gi');
const LONGEST_CALL = 1000;
const TOKENS = /(["'`])(?:\\.|(?!\1)[^\\])*\1|[()[\]{},]/g;

/** A string by itself, as a fallback, or turned into bytes. */
const LITERAL =
  /(?:^\s*(?:\w+ ?= ?)?|(?:\|\||\?\?|\bor)\s*|(?:from|parse|encode|bytes|fromhex)\(\s*)b?(["'`])((?:(?!\1)[^\\\n])+)\1(?!\s*\+)/d;
const VARIABLE =
  /^\s*(?:\w+ ?= ?)?(?:[\w.() ]*(?:from|parse|encode|bytes)\((?=\w))?([\w$]+)\s*(?:$|[,)]|\.encode)/;
const ASSIGNMENT = /(?<![\w$.])([\w$]+) ?=(?![=>])(?=([^\n;]{1,300}))/g;

/** Adds the secrets given to the calls in a text. */
export function findInCalls(text: string, hits: Hit[]): void {
  if (text.search(BRACKET) < 0) return;
  let assignments: Map<string, RegExpExecArray> | undefined;
  for (const { index: bracket } of text.matchAll(BRACKET)) {
    const before = text.slice(Math.max(0, bracket - 40), bracket);
    const call = CALLS.find(([callee]) => callee.test(before));
    if (!call) continue;
    let [start, code] = argumentAt(text, bracket + 1, call[1]);
    const variable = VARIABLE.exec(code)?.[1];
    if (variable) {
      assignments ??= new Map([...text.matchAll(ASSIGNMENT)].reverse().map((match) => [match[1]!, match]));
      const assigned = assignments.get(variable);
      if (assigned) [start, code] = [assigned.index + assigned[0].length, assigned[2]!];
    }
    const literal = LITERAL.exec(code);
    if (!literal || !isPassword(literal[2]!)) continue;
    const [from, to] = literal.indices![2]!;
    hits.push({ kind: call[2], start: start + from, end: start + to });
  }
}

/** Where an argument starts, and its code. The code is empty if the call has no such argument. */
function argumentAt(text: string, first: number, position: number): [start: number, code: string] {
  let start = first;
  let depth = 0;
  let commas = 0;
  for (const { 0: token, index } of text.slice(first, first + LONGEST_CALL).matchAll(TOKENS)) {
    if ('([{'.includes(token)) depth++;
    else if (')]}'.includes(token)) depth--;
    if (depth > 0 || (depth === 0 && token !== ',')) continue;
    if (commas++ === position) return [start, text.slice(start, first + index)];
    if (depth < 0) break;
    start = first + index + 1;
  }
  return [start, ''];
}
