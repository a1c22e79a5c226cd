// Tells a value that is a secret from one that only stands where a secret would.

import { nameParts } from '../../common/name-parts.ts';

const BLANK = /\*{3}|\.{3}|…|•|<[^<>]*>|\{\{|\$\{|^[{[(].*[}\])]$|^\$(?:[A-Z_]+$|\(|\w+\.)|^%\w+%$/;

const FILLER =
  /your|example|placeholder|redacted|replace|change[\W_]?me|insert|dummy|sample|(?<![a-z\d])(?:here|enter|paste|todo|fake|my)(?![a-z\d])|x{4,}|abcdef|123456|(.)\1{5,}/gi;

/** A filler word can turn up in a real key by chance. It does not excuse this many random characters around it. */
const ENOUGH_LEFT = 32;

/** Whether a value of the right form is plainly an example. */
export function isMadeUp(value: string): boolean {
  if (BLANK.test(value)) return true;
  const rest = value.replace(FILLER, (word) =>
    /[a-z][A-Z]|[A-Z]{2}[a-z]/.test(word) && word.length < 6 ? word : '',
  );
  return rest.length < value.length && !(rest.replace(/[\W_]/g, '').length >= ENOUGH_LEFT && isRandom(rest));
}

/** Random, and not words joined by separators or capitals, as `OPENAI_API_KEY_2` and `myAccessToken` are. */
function isRandom(value: string): boolean {
  const parts = nameParts(value);
  const isOneRun = !/[\W_]/.test(value);
  if (isOneRun && parts.filter((part) => /\d/.test(part)).length >= 3) return true;
  return parts.filter(isWord).join('').length < 0.7 * parts.join('').length;
}

function isWord(part: string): boolean {
  if (/^(?:19|20)\d\d$|^(?:id|v|[a-z]?[iot][onsft])$/i.test(part)) return true;
  if (part.length < 3 || /^[a-f]+$/i.test(part)) return false;
  return /[aeiouy]/i.test(part) && !/[^aeiouy]{5}|q[^ul]|[jvwxz][^aeiouy]{2}/i.test(part);
}

const NOT_A_TOKEN =
  /^https?:|^\/[a-z]+\/|^0x[\da-f]{40}$|^[\d:.TZ-]+$|@[\w-]+\.[a-z]+$|\.(?:com|json|pem|txt|csv|pdf|png|jpe?g)$/i;

/** An opaque key: long, of a token's characters, and not made of words. */
export function isToken(value: string): boolean {
  if (!/^[\w.~+/|:=%!@#$*-]{16,}$/.test(value) || NOT_A_TOKEN.test(value)) return false;
  return loginIn(value) ? isLogin(value) : !isMadeUp(value) && isRandom(value);
}

const STOCK_PASSWORD =
  /^(?:[a-z]{0,12}[\W_]?){0,2}(?:pass(?:word|wd)?|pwd|secret)(?:[\W_]?(?:key|token|value))?[\W_]?\d{0,3}!?$/i;
const VARIABLE_NAME = /^[A-Z][A-Z\d]*(?:_[A-Z\d]+)+$/;

/** A password may be made of words, so it need only be more than one plain word and not a stock example. */
export function isPassword(value: string): boolean {
  if (value.length < 6 || /^https?:|\s/.test(value)) return false;
  if (value.length > 60) return isToken(value);
  if (isMadeUp(value) || STOCK_PASSWORD.test(value) || VARIABLE_NAME.test(value)) return false;
  return (
    /[A-Za-z]/.test(value) &&
    (/[\d!@#$%^&*+?]/.test(value) || (value.length >= 12 && !/pass|secret|[^!-~]/i.test(value)))
  );
}

/** The user and password that base64 holds, if that is what it holds. */
function loginIn(encoded: string): [user: string, password: string] | undefined {
  const bare = encoded.replace(/={1,2}$/, '');
  if (bare.length % 4 === 1 || /[^A-Za-z\d+/]/.test(bare)) return undefined;
  const [, user, password] = /^([ -9;-~]*):([ -~]*)$/.exec(atob(bare)) ?? [];
  return password === undefined ? undefined : [user!, password];
}

/** Whether base64 holds a login with a secret on either side. Some APIs take their key as the user. */
export function isLogin(encoded: string): boolean {
  const login = loginIn(encoded);
  return !!login && (isToken(login[0]) || isPassword(login[1]) || isToken(login[1]));
}
