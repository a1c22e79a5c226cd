// The secret in a value whose name says that it may hold one.

import type { Hit } from './formats.ts';
import { isKey, isPassword, isToken, isUnusualPassword } from './judge.ts';
import type { NameKind } from './names.ts';

const SESSION_COOKIE = /(?:sess|sid|auth|token|jwt|remember|logged_in|li_at)[\w.-]{0,50}=([^\s;"'\\]{12,})/gi;

/** A string in an expression that is a value, and not the name of a node or a field. Group 1 is set if it is the result. */
const LITERAL =
  /(?:(\{\{|\|\||\?\?) ?["'`]|(?<![([]\s?|[^\s=!:?+,{|&])["'`](?=[^\s"'`]{6,}["'`]))([^"'`]+)(?=["'`])/g;

/** The `=` of expression mode, and a scheme such as `Bearer`. */
const LEAD = /^=?\s*(?:([A-Za-z][\w-]{1,20}) (?=\S+\s*$))?/;
const SCHEME = /^(?:bearer|token|bot)$|key$/i;

/** Adds the secrets in a value that starts at `offset` of its text. */
export function findInValue(value: string, named: NameKind, offset: number, hits: Hit[]): void {
  const add = (kind: string, secret: string, end: number): void =>
    void hits.push({ kind, start: offset + end - secret.length, end: offset + end });
  const kind = kindOf(named);

  if (named === 'cookie' && value.includes('=', 1)) {
    for (const { 0: all, 1: secret, index } of value.matchAll(SESSION_COOKIE))
      if (isToken(secret!, 12)) add('a session cookie', secret!, index + all.length);
  } else if (value.includes('{{')) {
    for (const { 0: all, 1: isResult, 2: secret, index } of value.matchAll(LITERAL)) {
      const standsOut = isToken(secret!) || isUnusualPassword(secret!);
      if ((isResult || standsOut) && isSecret(secret!, named)) add(kind, secret!, index + all.length);
    }
  } else {
    const [lead, scheme] = LEAD.exec(value)!;
    const { length } = value.trimEnd();
    const last = value.slice(lead.length, length);
    const hasScheme = scheme && (isToken(last) || (named !== 'password' && SCHEME.test(scheme)));
    const secret = scheme && !hasScheme ? `${scheme} ${last}` : last;
    if (isSecret(secret, named)) add(kind, secret, length);
  }
}

export function isSecret(value: string, named: NameKind): boolean {
  if (named === 'password') return isPassword(value);
  if (named === 'key') return isKey(value);
  return named !== 'identifier' && (isToken(value) || (/[a-z]\d+[a-z]/i.test(value) && isToken(value, 10)));
}

export function kindOf(named: NameKind): string {
  return named === 'password' ? 'a password or secret' : 'a key or token';
}
