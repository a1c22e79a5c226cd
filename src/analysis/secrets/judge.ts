// Tells a value that is a secret from one that only stands where a secret would.

import { nameParts } from '../../common/name-parts.ts';

const BLANK =
  /\*{3}|\.{3}|…|•|(?<![A-Za-z\d])<[^<>]*>|<[^<>]*>$|\{\{|\$\{|^[{[(].*[}\])]$|^\$(?:[A-Z_]+$|[a-z]+$|\(|\w+[.[])|^%(?:\w+%|s)$|^__\w+__$|\benv\.\w/;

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
  return /[aeiouy]/i.test(part) && !/[^aeiouy]{5}|q[^ul]|(?:[jvz]|(?<![aeo])[wx])[^aeiouy]{2}/i.test(part);
}

const NOT_A_TOKEN =
  /^https?:|^\/[a-z]+\/|^0x[\da-f]{40}$|^[\d:._TZ-]+$|@[\w-]+\.[a-z]+$|\.(?:com|json|pem|txt|csv|pdf|png|jpe?g)$/i;

/** An opaque key: long, of a token's characters, and not made of words. */
export function isToken(value: string, shortest = 16): boolean {
  if (value.length < shortest || /[^\w.~+/|:=%!@#$*-]/.test(value) || NOT_A_TOKEN.test(value)) return false;
  return loginIn(value) ? isLogin(value) : !isMadeUp(value) && isRandom(value);
}

/** Words that tell the reader to fill something in. The patterns see a value in lower case, with spaces between words. */
const INSTRUCTION =
  /\b(?:your|placeholder|redacted|replace|change ?(?:me|this|it)|insert|xxx)|\b(?:example|dummy|sample|enter|paste|todo|tbd|fake|votre|dein|ihr|sua|seu)\b|\b(?:here|aqui|hier|ici)$/;

/** Several words that are about a password, and so are no passphrase. */
const REMARK =
  /^(?:add|ask|fill|get|leave|provide|put|same|see|set|stored?|type|use|from|not) |(?:^| )(?:pass(?:word|wort) [a-z]|must |too |required|invalid)/i;
const SENTENCE = /^[A-Z][a-z]+(?: [a-z]+)* (?:a|an|the|all|is|of|to)(?: [a-z]+)+[.!?]?$/;

/** A value that only says what belongs there, such as `apiKey`, `mysecretpassword` or `Gmail app password`. */
const DESCRIPTION =
  /(?:\b|^(?:my|the|user|api|app|db|access|auth|secret)+)(?:pass(?:word|wd|phrase|wort)?|pwd?|secret|key|token|credentials?|senha|contrase a|bearer|basic|auth)(?: (?:value|field|name|string|id|hash))?$|^(?:string|text|number|boolean|object|data|value|name|type|true|false|yes|no|ok|fail|failed|passed|null|none|nil|undefined|n a|empty|unset|required|optional|missing|invalid|valid|unknown|hidden|masked|encrypted|not set|enabled|disabled|approved|denied|pending|critical|high|medium|low|error|success|status)$/;

const VARIABLE_NAME = /^[A-Z][A-Z\d]*(?:_[A-Z][A-Z\d]*)+(?:_\d\d?)?$/;
const LONGEST_PASSWORD = 100;
const MOST_WORDS = 8;

/** Whether a value that stands where a password belongs is one. It may be short, weak or several words. */
export function isPassword(value: string): boolean {
  if (isToken(value)) return true;
  if (value.length < 3 || value.length > LONGEST_PASSWORD || value.split(' ').length > MOST_WORDS)
    return false;
  if (BLANK.test(value) || VARIABLE_NAME.test(value) || /^\w+:\/\/|^[~.]?\/\w+\/|\n|^(.)\1*$/.test(value))
    return false;
  const words = nameParts(value).join(' ').toLowerCase();
  const isDescription = DESCRIPTION.test(words) && !/\d[a-z]+\d/i.test(value);
  // A note in another script has few Latin letters or none.
  if (!/\d/.test(value) && /[^\0-\u024f]/.test(value)) return false;
  return (
    words !== '' && !INSTRUCTION.test(words) && !isDescription && !REMARK.test(value) && !SENTENCE.test(value)
  );
}

/** In prose, a password must be more than a plain word to stand out. */
export function isUnusualPassword(value: string): boolean {
  return (
    value.length >= 6 &&
    /^(?!\d+-[a-z]+$).*[A-Za-z]/.test(value) &&
    /\d|[!@#$%^&*+?]./.test(value) &&
    isPassword(value)
  );
}

/** Whether a value that stands where a key belongs is one. A key is issued or chosen, but is never a phrase. */
export function isKey(value: string): boolean {
  if (isToken(value)) return true;
  if (loginIn(value)) return isLogin(value);
  const isExample =
    isMadeUp(value) ||
    /^(?:abc|xyz|123)+\d?$|^(?:demo|test)$|(?:key|token)[\W_]?\d{0,3}$|[_-](?:1234?5?)?$/i.test(value);
  return /^[!-~]{4,}$/.test(value) && !isExample && isPassword(value);
}

/** The user and password that base64 holds, if that is what it holds. */
function loginIn(encoded: string): [user: string, password: string] | undefined {
  const bare = encoded.replace(/={1,2}$/, '');
  if (bare.length % 4 === 1 || /[^A-Za-z\d+/]/.test(bare)) return undefined;
  const [, user, password] = /^([ -9;-~]*):([ -~]*)$/.exec(atob(bare)) ?? [];
  return password === undefined || user!.length + password.length < 6 ? undefined : [user!, password];
}

/** Whether base64 holds a login with a secret on either side. Some APIs take their key as the user. */
export function isLogin(encoded: string): boolean {
  const login = loginIn(encoded);
  return !!login && (isToken(login[0]) || isPassword(login[1]));
}
