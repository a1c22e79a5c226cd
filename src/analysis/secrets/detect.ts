// Finds the secrets in one string. Most strings are ruled out by a quick test. The others are read only at words that can announce a secret.

import { CALLEE, findInCalls } from './calls.ts';
import { findFormats, OPAQUE_WORD, type Hit } from './formats.ts';
import { findAcrossStrings } from './joined.ts';
import { isKey, isLogin, isPassword, isToken, isUnusualPassword } from './judge.ts';
import { kindOfName, type NameKind } from './names.ts';
import { findInValue, isSecret, kindOf } from './values.ts';

const { raw } = String;
const QUOTE = raw`\\{0,3}["'\x60]`;

/** The word that makes a name a secret's, and the rest of that name. */
const WORD = raw`(?:pass|pwd|pw\b|secret|senha|contrase.a|kennwort|key|token|auth(?:orization)?|api\b|sig\b|appid|credential|cookie)`;
const NAME = raw`${WORD}[\w-]{0,24}`;
const NAME_END = raw`(?:${QUOTE}|[*\])]){0,3}(?:\s{0,20},\s{0,20}${QUOTE}value${QUOTE}| for \w{1,20}| \(\w{1,20}\)|: str(?:ing)?(?= =))?`;

/** From a name to its value: `": "`, ` = `, `', '`, ` is `, a table's bar, a tag's end, a slash or a line break. */
const GIVEN = raw`(?:[ \t]{0,8}(=>|[:,>/]|[!=]{1,3}|\|\|?|\?\?| is:?)|(?=\s))(?:[\s*]|\\n){0,12}`;
const QUOTED = raw`(?:b|(?:new )?[\w.()]{1,30}\.(?:from|encode|parse)\()?(${QUOTE})(?![\s,;)]|\+(?![\w+/]{16}))((?:(?!\3)[^\n]){3,4000})(?=\3)`;
const BARE = raw`([^\s"'\x60\\&,;()<>[\]{}]{1,4000}[^\s"'\x60\\&,;()<>[\]{}.])(?=\.?(?:[\s"'\x60\\&,;)<]|$))`;
const NAMED = new RegExp(`(${NAME})${NAME_END}${GIVEN}(?:${QUOTED}|${BARE})`, 'iy');

/**
 * A secret that is no long, random word has one of these near it. Most start at a rare character and look back from
 * there, which is faster than searching for the words.
 */
const SIGN = new RegExp(
  [
    raw`[:=|>](?<=(?:${WORD}(?:(?<=credential)s|code|phrase|_\w{1,10}|\d)?|log ?in)[\s"'*\]\\!]{0,3}.)`,
    raw`\((?<=${CALLEE}\(|(?:btoa|buffer\.from|b64encode)\()`,
    raw`@(?:(?<=:\S{3,200}@)|[\w-]+\.[\w.]+ ?[/|:])`,
    raw`[!#$](?<=\d\w{0,8}.)`,
    raw`w(?<=passw|pw|log ?in w)`,
    'secret is',
    raw`-(?<= -)(?:[up]|-user)`,
  ].join('|'),
  'i',
);

/** Starts every pattern below. Most of these words are in prose, where no sign and no long word follows them. */
const CLUE = new RegExp(
  raw`${NAME}(?=[^\w\s.]|\s{1,12}(?:[^a-z\s]|is\b|for \w{1,20}:|\S{12})|\s\S{0,12}\d)|bearer|basic |btoa|buffer\.from|b64encode|:\/\/[^\s/@]{1,300}@|@[\w.-]{3,60}(?: ?[/|:,]|\n)|passw|admin |credentials|log ?in|curl |sshpass|mysql |-----BEGIN`,
  'gi',
);

const ADDRESS = /@[\w-]+\.[a-z]|^www\.|\/|^\+/;

/** Each pattern is tried at a clue. Its last group is the secret, and ends the match. */
const FORMS: readonly (readonly [kind: string, isSecret: (value: string) => boolean, pattern: RegExp])[] = [
  [
    'a bearer token',
    (value) => isToken(value) || (/[a-z]\d+[a-z]/i.test(value) && isKey(value)),
    /bearer(?:\s|%20){1,4}(?:["'`] ?\+ ?["'`]|\$\{ ?["'])?([\w.~+/|:%-]{8,}={0,2})/iy,
  ],
  ['a key or token', isToken, /authorization\W{1,8}[a-z][\w-]{1,20} ([\w.~+/|:%-]{16,}={0,2})/iy],
  [
    'a private key',
    (value) => !/x{8}/i.test(value.slice(0, 60)),
    /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:\s|\\+[nr]){0,20}(?:[\w-]+: [\w,.-]+(?:\s|\\+[nr]){1,20}){0,3}([A-Za-z\d+/]{40}[A-Za-z\d+/=\s\\]*)/y,
  ],
  ['a password in a URL', isPassword, /:\/\/[^\s/:@"'`]{0,100}:([^\s/"'`]{3,200})(?=@[\w[{$])/y],
  ['a key in a URL', isToken, /:\/\/([\w-]{16,200})(?=:?@(?![\w.]{0,60}sentry)\w)/y],
  [
    'a password',
    isPassword,
    /curl [^]{0,300}?(?<=\s)(?:-u ?|--user[ =])["']?[^\s:"']{0,100}:([^\s"']{3,200})/y,
  ],
  ['a key or token', isToken, /curl [^]{0,300}?(?<=\s)(?:-u ?|--user[ =])["']?([\w-]{16,200})(?=:)/y],
  [
    'a password',
    isPassword,
    /(?:sshpass -p ?|mysql [^\n]{0,200}?(?<= )-p|(?<=--)password )["']?([^\s"'-][^\s"']{2,200})/y,
  ],
  ['a Basic password', isLogin, /basic ([a-z\d+/]{10,2000}={0,2})/iy],
  // A login that code is about to encode.
  [
    'a Basic password',
    isPassword,
    /(?:Basic [^\n:]{0,30}|btoa\(|Buffer\.from\((?=[^\n]{1,200}toString\(.base64)|b64encode\(b?)["'`][\w.@-]{1,100}:([^\s"'`]{3,200})(?=["'`])/y,
  ],
  // An app password, in groups of four.
  [
    'a password',
    (value) => isToken(value.replaceAll(' ', '')),
    /password\W{1,6}((?:\w{4} ){3,5}\w{4})(?!\w)/iy,
  ],
  // A word of both cases, digits and signs, soon after a mention of a login.
  [
    'a password',
    (value) => /[a-z]/.test(value) && /[A-Z]/.test(value) && isPassword(value) && !ADDRESS.test(value),
    /(?:passw|log ?in|credentials|admin |@)[^]{0,40}?\s(?=\S{0,40}\d)(?=[^\s*]{0,40}[!#$%^&])([^\s"'`*=[\]{}]{7,40}[\w!#$%^&])(?=[.,]?(?:\s|$))/iy,
  ],
  // `Login: admin / ...`, and the same after any e-mail address.
  [
    'a password',
    (value) => value.length > 6 && isUnusualPassword(value) && !ADDRESS.test(value),
    /(?:(?:log ?in|credentials?)(?:[\w ]{0,30}:| with| as| -)[\s*`]{1,6}[\w.@+-]{2,60}`?(?: [/|:-] |[/:]| and )|@[\w-]+\.[\w.-]{2,60}(?: [/|] |:(?=\S{6,60}(?:\n|$))))`?([^\s`"]{5,60}[^\s`".,)])(?=[`.,)]?(?:\s|$))/iy,
  ],
];

/** A fallback, or the first of a list: `apiKey = $env.KEY || '...'`. */
const LATER_LITERAL =
  /([\w-]+)["']? ?[:=](?:[^:=;\n]{1,80}?(?:\|\||\?\?|\bor)| ?[[{]| ?new Set\(\[)\s{0,8}["'`]([^\s"'`\\]{6,})(?=["'`])/y;

/** Ids, hashes, encoded files and node types, which are most of an export's strings and all of its longest. */
const INERT =
  /^(?:[\da-f-]+|(?:@n8n\/)?n8n-nodes-[a-z]+\.[a-zA-Z]+|[A-Za-z\d]{0,19}|(?:data:[\w/+.-]+;base64,)?[A-Za-z\d+/=]{2000}[A-Za-z\d+/=]*)$/;
const SHORTEST_WITH_CLUE = 10;

/** The quick test, which rules out most texts that have no telling name. */
export function mayHoldSecret(text: string): boolean {
  if (text.length < 16) return text.length >= SHORTEST_WITH_CLUE && SIGN.test(text);
  return !INERT.test(text) && (OPAQUE_WORD.test(text) || SIGN.test(text));
}

/** The secrets in one string, in order. `named` is what the string's name says about it. */
export function secretsInText(text: string, named: NameKind | null = null): readonly Hit[] {
  if (!named && !mayHoldSecret(text)) return [];
  const hits = search(text, named);
  const split = findAcrossStrings(text, (joined) => search(joined, named));
  return split.length === 0 ? hits : merged([...split, ...hits]);
}

function search(text: string, named: NameKind | null): Hit[] {
  const hits: Hit[] = [];
  findFormats(text, hits);
  findAtClues(text, hits);
  findInCalls(text, hits);
  if (named) findInValue(text, named, 0, hits);
  return hits.length < 2 ? hits : merged(hits);
}

function findAtClues(text: string, hits: Hit[]): void {
  CLUE.lastIndex = 0;
  for (let clue; (clue = CLUE.exec(text));) {
    const { index } = clue;
    // A clue can hold the next one, as `://user:pass@` does.
    CLUE.lastIndex = index + 3;
    findAfterName(text, index, hits);
    for (const [kind, isReal, pattern] of FORMS) {
      pattern.lastIndex = index;
      const secret = pattern.exec(text)?.[1];
      if (secret && isReal(secret))
        hits.push({ kind, start: pattern.lastIndex - secret.length, end: pattern.lastIndex });
    }
  }
}

/** Unquoted, this is code that fetches the value: `process.env.KEY`. */
const CODE_PATH = /^[$A-Za-z_]\w{0,30}(?:\??\.[$A-Za-z_]\w{0,30})+$|^\$/;
const COIN_ADDRESS = /^[1-9A-HJ-NP-Za-km-z]{43,44}$/;
/** A password can hold the signs that end other values. */
const WHOLE_WORD = /^[^\s=()<>]+[&;,][^\s=<>]*[^\s=<>.,;)](?=[.,]?(?:\s|$))/;
const NAME_START =
  /(?:[?&/]|\b(?:api|secret|access|private|signing|license|auth|bot|const|let|var) |(?<![\w-]))[\w-]*$/i;

function findAfterName(text: string, index: number, hits: Hit[]): void {
  NAMED.lastIndex = LATER_LITERAL.lastIndex = index;
  const match = NAMED.exec(text);
  const later = LATER_LITERAL.exec(text);
  if (!match && !later) return;
  const before = text.slice(Math.max(0, index - 80), index);
  const lead = NAME_START.exec(before)![0];
  const name = lead + (match ?? later)![1]!;
  const named = /^(?:[?&/]|const |let |var )key$/i.test(name) ? 'ambiguous' : kindOfName(name);
  if (!named) return;
  if (later && (isToken(later[2]!) || isUnusualPassword(later[2]!)))
    findInValue(later[2]!, named, LATER_LITERAL.lastIndex - later[2]!.length, hits);
  if (!match) return;

  const [all, , sign = '', , quoted, bare = ''] = match;
  const start = NAMED.lastIndex - (quoted ?? bare).length;
  // In `isOld ? 'password' : 'token'` and `pass == 'first'`, nothing is given to the name.
  const isAssigned =
    (/[:=]|is|\|\||\?\?/.test(sign) || /(?:getenv|environ\.get)\(.\w*$|WITH $/.test(before)) &&
    !/\? ?["'][\w-]*$/.test(before) &&
    !/^pass ?[!=]=/.test(all);
  if (quoted && (isAssigned || isToken(quoted))) return findInValue(quoted, named, start, hits);
  if (quoted || CODE_PATH.test(bare)) return;
  const line = /^[^\n"'`\\]*/.exec(text.slice(start, start + 2000))![0].trimEnd();
  if (named === 'cookie' && sign === ':') return findInValue(line, named, start, hits);

  // In a path, `/api/` comes before anything, and a coin's address follows `/token/`.
  if (sign === '/') {
    const step = bare.split(/[/?]/)[0]!;
    const isNamedStep = /key|secret/i.test(name) || (/token/i.test(name) && !COIN_ADDRESS.test(step));
    return isNamedStep && isToken(step) ? findInValue(step, named, start, hits) : undefined;
  }

  const context = { head: before + all.slice(0, -bare.length), line };
  if (named === 'password' && isLoginLine(context)) return findInValue(line, named, start, hits);
  const word = (named === 'password' && WHOLE_WORD.exec(line)?.[0]) || bare;
  const secret = [bare, word].find(
    (one) => isSecret(one, named) && (isToken(one) || standsOut(one, named, context)),
  );
  if (secret)
    hits.push({ kind: kindOf(named), start, end: start + secret.length, maskEnd: start + word.length });
}

/** The text up to a value without quotes, and from the value to the end of its line. */
interface Context {
  readonly head: string;
  readonly line: string;
}

/** A password on the line below its user is the rest of that line, unless that is a sentence or code. */
function isLoginLine({ head, line }: Context): boolean {
  return (
    (/\b(?:user(?:name)?|login|e-?mail)\**:\** +\S+ *\n[\w *-]{0,20}pass\w*\**:\** +$/i.test(head) ||
      (/(?:^|\n)[ *-]*Password\**:\** +$/.test(head) && /^[a-z]+$/.test(line))) &&
    /^(?:[a-z]+[ -])*[a-z\d]+$/i.test(line) &&
    !/\b(?:the|a|of|for|from|in|to|is|be|as|with|or|and|will)\b/i.test(line)
  );
}

/** Whether a value without quotes is a secret, and not the next word of a sentence or a variable. */
function standsOut(value: string, named: NameKind, { head, line }: Context): boolean {
  // A setting in a connection string, a query, an environment file or an XML element.
  if (
    /(?:(?:^|[;?&])[\w-]+|--[\w-]+|(?:^|\s)[A-Z][A-Z_]+)=$/.test(head) ||
    (/<\w+>$/.test(head) && line.includes('</'))
  )
    return true;
  if (
    /^[\w$]+\??\.[A-Za-z_]|^\w*(?:pass(?:word)?|pwd|secret)\d?$/i.test(value) ||
    !/(?:[:=|]| is)[ *]*$/.test(head) ||
    /[=|]{2} *$/.test(head)
  )
    return false;
  if (named !== 'password') return isToken(value, 8) && /\d/.test(value);
  return isUnusualPassword(value) || (/^\d{4,}$/.test(line) && /word\W+$/i.test(head));
}

/** Hits that overlap become one that covers them all, so that all of it is masked. */
function merged(hits: Hit[]): Hit[] {
  const apart: Hit[] = [];
  for (const hit of hits.sort((a, b) => a.start - b.start)) {
    const last = apart.at(-1);
    if (!last || hit.start >= last.end) apart.push(hit);
    else if (hit.end > (last.maskEnd ?? last.end))
      apart[apart.length - 1] = { kind: last.kind, start: last.start, end: hit.end };
  }
  return apart;
}
