import type { Span } from '../../export/location.ts';
import { KEY_FORMATS } from './formats.ts';
import { isLogin, isMadeUp, isPassword, isToken } from './judge.ts';
import { kindOfName } from './names.ts';
import { opaqueStretches } from './opaque.ts';

export interface Hit extends Span {
  /** Such as "an OpenAI key". */
  readonly kind: string;
}

/** A way to find secrets in text. The last group that matched is the secret, and it ends the match. */
interface Detector {
  readonly pattern: RegExp;
  kindOf(secret: string, match: RegExpExecArray, text: string): string | undefined;
}

/** A key can follow an escape, such as the `\n` of JSON inside a string. */
const WORD_START = String.raw`(?:(?<![A-Za-z\d])|(?<=\\[nrt]|%[\dA-F]{2}))`;
const QUOTE = String.raw`\\{0,3}["'\x60]`;

const ASIDE = String.raw`(?: for \w{1,20}| \(\w{1,20}\))`;

/** From a name to its value: `": "`, ` = `, `', '`, ` is `, `", "value": "`, a table's bar, a tag's end or a line break. */
const GIVEN = String.raw`(?:${QUOTE}|[*\])]){0,3}(?:\s*,\s*${QUOTE}value${QUOTE})?(?:${ASIDE}?[ \t]{0,8}(?:=>|[:,>]|[!=]{1,3}|\|\|?|\?\?| is:?)|(?=\s))(?:[\s*]|\\n){0,12}`;
const VALUE = String.raw`(?:${QUOTE}([^\s"'\x60\\]{6,})|([^\s"'\x60\\&,;()<>[\]{}]{5,}[^\s"'\x60\\&,;()<>[\]{}.]))`;

/** A value that goes on in any other way is a phrase, a call or a shortened example. */
const ENDS_QUOTED = new RegExp(`^${QUOTE}`);
const ENDS_BARE = /^\.?(?:[\s"'`\\&,;)<]|$)/;

/** Unquoted, this is code that fetches the value: `process.env.KEY`. */
const CODE_PATH = /^[$A-Za-z_]\w{0,30}(?:\??\.[$A-Za-z_]\w{0,30})+$|^\$/;

/** Finds a value after a name with one of these endings. */
function named(endings: string): Detector {
  return {
    pattern: new RegExp(`(?:${endings})(?=(${GIVEN}))\\1${VALUE}`, 'gi'),
    kindOf(secret, { 0: all, 1: given, 2: quoted, index }, text) {
      const after = text.slice(index + all.length, index + all.length + 4);
      if (!(quoted ? ENDS_QUOTED : ENDS_BARE).test(after)) return undefined;
      const lead = text.slice(Math.max(0, index - 40), index + all.indexOf(given!));
      const name = /(?:[?&]|\b[Aa][Pp][Ii] |\b[Ss]ecret |\b[Aa]ccess )?[\w-]*$/.exec(lead)![0];
      if (isToken(secret) && (quoted || !CODE_PATH.test(secret)))
        return kindByName(name.replace(/^[?&](?=key$)/, 'api '), secret);
      // Anything less than a token must be assigned, and look like no variable, to count as a password.
      const isAssigned = /[:=]| is/.test(given!) && !/[\n!]|==/.test(given!);
      return isAssigned && (quoted || (/[\d!@#]/.test(secret) && !/^[\w$]+\??\.[A-Za-z_]/.test(secret)))
        ? kindByName(name, secret)
        : undefined;
    },
  };
}

const TOKEN_DETECTORS: readonly Detector[] = [
  {
    pattern: new RegExp(
      `${WORD_START}(?:${KEY_FORMATS.map(([, { source }]) => `(${source})`).join('|')})`,
      'g',
    ),
    kindOf: (secret, match) => (isMadeUp(secret) ? undefined : KEY_FORMATS[match.indexOf(secret, 1) - 1]![0]),
  },
  {
    pattern: /[Bb]earer(?:\s|%20){1,4}(?:["'`] ?\+ ?["'`]|\$\{ ?["'])?([\w.~+/|:%-]{16,}={0,2})/g,
    kindOf: (secret) => (isToken(secret) ? 'a bearer token' : undefined),
  },
  {
    pattern: /[Aa]uthorization\W{1,8}[A-Za-z][\w-]{1,20} ([\w.~+/|:%-]{16,}={0,2})/g,
    kindOf: (secret) => (isToken(secret) ? 'a key or token' : undefined),
  },
  {
    // A fallback, or the first of a list: `apiKey = $env.KEY || '...'`.
    pattern: /(?:\|\||\?\?|\bor|[:=] ?\[)\s{0,8}["'`]([^\s"'`\\]{16,})(?=["'`])/g,
    kindOf(secret, { index }, text) {
      const assigned = /([\w-]+)["']?\s*[:=][^:=;\n]*$/.exec(text.slice(Math.max(0, index - 80), index + 1));
      return assigned && isToken(secret) ? kindByName(assigned[1]!, secret) : undefined;
    },
  },
  named('key|token|auth|authorization|sig|appid|credential'),
];

/** Passwords can be short and made of words, so only what is around them gives them away. */
const PASSWORD_CLUE =
  /[Pp]ass|PASS|[Pp]wd|PWD|[Ss]ecret|SECRET|:\/\/[^\s/:@]{0,100}:|Basic |curl |PRIVATE KEY/;

const PASSWORD_DETECTORS: readonly Detector[] = [
  {
    pattern:
      /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:\s|\\+[nr]){0,20}(?:[\w-]+: [\w,.-]+(?:\s|\\+[nr]){1,20}){0,3}([A-Za-z\d+/]{40}[A-Za-z\d+/=\s\\]*)/g,
    kindOf: (secret) => (/x{8}/i.test(secret.slice(0, 60)) ? undefined : 'a private key'),
  },
  {
    pattern: /:\/\/([^\s/:@"'`]{0,100}):([^\s/"'`]{3,200})(?=@[\w[{$])/g,
    kindOf: (secret) => (isPassword(secret) ? 'a password in a URL' : undefined),
  },
  {
    pattern: /curl [^]{0,300}?(?:-u|--user) ["']?[^\s:"']{0,100}:([^\s"']{6,200})/g,
    kindOf: (secret) => (isPassword(secret) ? 'a password' : undefined),
  },
  {
    pattern: /Basic ([A-Za-z\d+/]{10,2000}={0,2})/g,
    kindOf: (secret) => (isLogin(secret) ? 'a Basic password' : undefined),
  },
  {
    // A login that code is about to encode.
    pattern: /Basic [^\n:]{0,30}["'`][\w.@-]{1,100}:([^\s"'`]{6,200})(?=["'`])/g,
    kindOf: (secret) => (isPassword(secret) ? 'a Basic password' : undefined),
  },
  named('pass(?:word|wd|phrase)?|pwd|secret'),
];

const COOKIE_DETECTORS: readonly Detector[] = [
  {
    pattern: /(?:sess|sid|auth|token|li_at)[\w.-]{0,30}=([^\s;"]{16,})/gi,
    kindOf: (secret) => (isToken(secret) ? 'a session cookie' : undefined),
  },
];

const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){4}[\da-f]{8}$/;
const UUID_LENGTH = 36;
/** Past this length, a text that is all base64 is a file. */
const LONGEST_TEXT = 2000;
export const SHORTEST_SECRET = 6;
const NONE: readonly Hit[] = [];

/** The secrets in one string, in order. `label` is what the string is called, such as a header's name. */
export function secretsInText(text: string, label = ''): readonly Hit[] {
  const { length } = text;
  if (length < SHORTEST_SECRET) return NONE;
  const isNamed = kindOfName(label) !== null;
  // n8n gives a UUID to every node, field and condition.
  if (!isNamed && (length === UUID_LENGTH ? UUID.test(text) : length > LONGEST_TEXT && isEncodedFile(text)))
    return NONE;
  const stretches = opaqueStretches(text);
  const hasClue = PASSWORD_CLUE.test(text);
  if (stretches.length === 0 && !hasClue && !isNamed) return NONE;
  return merged(
    tokensIn(text, stretches).concat(
      hasClue ? detect(PASSWORD_DETECTORS, text) : NONE,
      isNamed ? byLabel(text, label) : NONE,
    ),
  );
}

function tokensIn(text: string, stretches: readonly Span[]): Hit[] {
  const hits: Hit[] = [];
  for (const { start, end } of stretches) {
    for (const hit of detect(TOKEN_DETECTORS, text.slice(start, end)))
      hits.push({ kind: hit.kind, start: start + hit.start, end: start + hit.end });
  }
  return hits;
}

function detect(detectors: readonly Detector[], text: string): Hit[] {
  const hits: Hit[] = [];
  for (const detector of detectors) {
    const { pattern } = detector;
    pattern.lastIndex = 0;
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      const secret = match.findLast((group) => group !== undefined)!;
      const end = pattern.lastIndex;
      const kind = detector.kindOf(secret, match, text);
      if (kind) hits.push({ kind, start: end - secret.length, end });
      // What was taken for a value may be the next name, as in `token password: ...`.
      else if (secret.length <= 40) pattern.lastIndex = Math.max(match.index + 1, end - secret.length);
    }
  }
  return hits;
}

/** One word, perhaps in expression mode or after a scheme such as `Key`, or an app password in groups of four. */
const WHOLE_VALUE = /^=?\s*(?:((?:\w{4} ){3,5}\w{4})|([A-Za-z][\w-]{1,20} )?(\S+))$/;

/** A string in an expression that is a value, and not the name of a node or a field. */
const LITERAL = /(?<![([]\s?)["'`]([^\s"'`]{6,})(?=["'`])/g;

function byLabel(text: string, label: string): readonly Hit[] {
  if (kindOfName(label) === 'cookie' && text.includes('=', 1)) return detect(COOKIE_DETECTORS, text);
  if (text.includes('{{'))
    return detect(
      [
        {
          pattern: LITERAL,
          kindOf: (secret) => (/\d/.test(secret) || isToken(secret) ? kindByName(label, secret) : undefined),
        },
      ],
      text,
    );
  const [, groups, scheme, word] = WHOLE_VALUE.exec(text.trim()) ?? [];
  const secret = groups ?? word;
  const kind = secret && (!scheme || isToken(secret)) && kindByName(label, secret.replaceAll(' ', ''));
  if (!kind) return NONE;
  const start = text.lastIndexOf(secret);
  return [{ kind, start, end: start + secret.length }];
}

function kindByName(name: string, value: string): string | undefined {
  const kind = kindOfName(name);
  if (kind === 'password') return isPassword(value) || isToken(value) ? 'a password or secret' : undefined;
  return kind && isToken(value) ? 'a key or token' : undefined;
}

function isEncodedFile(text: string): boolean {
  return !/[^A-Za-z\d+/=]/.test(text.replace(/^data:[\w/+.-]+;base64,/, ''));
}

/** Hits that overlap become one that covers them all, so that all of it is masked. */
function merged(hits: Hit[]): Hit[] {
  if (hits.length < 2) return hits;
  const apart: Hit[] = [];
  for (const hit of hits.sort((a, b) => a.start - b.start)) {
    const last = apart.at(-1);
    if (last && hit.start < last.end) apart[apart.length - 1] = { ...last, end: Math.max(last.end, hit.end) };
    else apart.push(hit);
  }
  return apart;
}
