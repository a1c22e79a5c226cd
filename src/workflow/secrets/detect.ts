import type { Span } from '../script/script.ts';
import { KEY_FORMATS } from './formats.ts';
import { isMadeUp, isPassword, isToken } from './judge.ts';

export interface Hit extends Span {
  readonly kind: string;
}

/** A way to find secrets in text. The last group that matched is the secret. */
interface Detector {
  /** A quick test that nearly all text fails. */
  readonly clue: RegExp;
  readonly pattern: RegExp;
  kindOf(match: RegExpExecArray, secret: string): string | undefined;
}

/** Every key has a long run of word characters. The same clue rules out almost all prose. */
const LONG_WORD = /[\w-]{16}/;

const DETECTORS: readonly Detector[] = [
  {
    clue: LONG_WORD,
    pattern: new RegExp(
      `(?:(?<![A-Za-z\\d])|(?<=\\\\[nrt]|%[\\dA-F]{2}))(?:${KEY_FORMATS.map(([, { source }]) => `(${source})`).join('|')})`,
      'g',
    ),
    kindOf: (match, secret) => (isMadeUp(secret) ? undefined : KEY_FORMATS[match.indexOf(secret, 1) - 1]![0]),
  },
  {
    clue: /PRIVATE KEY/,
    pattern:
      /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:\s|\\+[nr])*(?:[\w-]+: [\w,.-]+(?:\s|\\+[nr])+){0,3}([A-Za-z\d+/]{40}[A-Za-z\d+/=\s\\]*)/g,
    kindOf: (_, secret) => (/x{8}/i.test(secret.slice(0, 60)) ? undefined : 'a private key'),
  },
  {
    clue: /:\/\/[^\s/:@]*:/,
    pattern: /:\/\/[^\s/:@"'`]{0,100}:([^\s/"'`]{3,200})(?=@[\w[{$])/g,
    kindOf: (_, secret) => (isPassword(secret) ? 'a password in a URL' : undefined),
  },
  {
    clue: /[Bb]earer|Basic|Token/,
    pattern: /\b(?:[Bb]earer|(Basic)|Token)(?: |%20)+([\w.~+/|:-]{12,}={0,2})/g,
    kindOf: ([, basic], secret) => {
      if (basic) return isLogin(secret) ? 'a Basic password' : undefined;
      return isToken(secret) ? 'a bearer token' : undefined;
    },
  },
  {
    clue: /(?:key|token|secret|pass(?:word|wd|phrase)?|pwd|auth|authorization|sig|signature|appid|cookie)\W{0,5}[:=]/i,
    pattern:
      /(?<![\w-])([\w-]{0,40}?(?:[ ]?key|token|secret|pass(?:word|wd|phrase)?|pwd|auth|authorization|sig|appid))[\\"'`*\]]{0,3}[ \t]{0,3}(?::|={1,3})[ \t*]{0,4}(?:\\{0,3}["'`]([^\s"'`\\]{6,2000})(?=\\{0,3}["'`])|([^\s"'`\\&,;()<>[\]{}]{6,2000})(?![^\s"'`\\&,;)]))/gi,
    kindOf: ([, name, quoted], secret) =>
      quoted || !CODE_PATH.test(secret) ? kindByName(name!, secret) : undefined,
  },
];

/** Unquoted, this is code that fetches the value: `process.env.KEY`. */
const CODE_PATH = /^[$A-Za-z_]\w{0,30}(?:\??\.[$A-Za-z_]\w{0,30})+$|^\$/;

const SHORTEST = 6;

/** The secrets in one string. `label` is what the string is called, such as a header's name. */
export function secretsInText(text: string, label = ''): Hit[] {
  const hits: Hit[] = [];
  if (text.length < SHORTEST) return hits;
  const add = (kind: string | undefined, start: number, end: number): void => {
    if (kind && !overlaps(hits, start, end)) hits.push({ kind, start, end });
  };
  if (!isEncodedFile(text)) {
    for (const detector of DETECTORS) {
      if (!detector.clue.test(text)) continue;
      for (const match of text.matchAll(detector.pattern)) {
        const secret = match.findLast((group) => group !== undefined)!;
        const end = match.index + match[0].length;
        add(detector.kindOf(match, secret), end - secret.length, end);
      }
    }
  }
  const whole = nameKind(label) && WHOLE_VALUE.exec(text);
  if (whole) {
    const secret = (whole[2] ?? whole[3])!;
    const start = text.lastIndexOf(secret);
    add(kindByName(label, secret), start, start + secret.length);
  }
  return hits;
}

/** One word, perhaps in expression mode, after a scheme such as `Key`, or quoted inside `{{ }}`. */
const WHOLE_VALUE = /^=?\s*(?:([A-Za-z][\w-]{1,20}) )?(?:\{\{\s*["'`]([^\s"'`]+)["'`]\s*\}\}|(\S+))\s*$/;

function overlaps(hits: readonly Hit[], start: number, end: number): boolean {
  return hits.some((hit) => hit.start < end && start < hit.end);
}

function isEncodedFile(text: string): boolean {
  return text.length > 2000 && /^(?:data:[\w/+.-]+;base64,)?[A-Za-z\d+/]+=*$/.test(text);
}

function isLogin(encoded: string): boolean {
  if (!/^[A-Za-z\d+/]+=*$/.test(encoded) || encoded.replace(/=+$/, '').length % 4 === 1) return false;
  const [, user, password] = /^([ -9;-~]*):([ -~]*)$/.exec(atob(encoded.replace(/=+$/, ''))) ?? [];
  return password !== undefined && (isPassword(password) || isToken(user!));
}

const PASSWORD_NAME = /(?:password|passwd|passphrase|pwd|(?:^|[\W_])pass)$/i;
const TOKEN_NAME =
  /(?:(?:api|access|secret|private|auth|app|license|subscription|service|role|master|admin|signing|encryption|client|account|consumer|functions?|write|shared|^x)[\W_]?key|token|secret|secret[\W_]?id|authorization|(?:^|[\W_])(?:auth|appid|sig|apikey)|cookie|bearer|credential)(?:[\W_]?(?:value|\d))?$/i;

/** Names of the same form that hold a cursor, an id or a public value. */
const HARMLESS_NAME =
  /(?:page|next|sync|continuation|resume|cursor|pagination|csrf|xsrf|reply|public|publishable|contract|base|quote|start|delta)[\W_]?(?:api)?[\W_]?(?:token|key)$/i;

/** `GEMINI_KEY` is a key, and a bare `key`, `sessionKey` or `cacheKey` is not. */
const SERVICE_KEY =
  /^(?!.*(?:cache|session|primary|foreign|sort|idempotency|object|storage|row|unique|dedup|project|issue|data|file|s3|search|lookup|map|hash|partition|output|group|site|redis|memory|field|form|sheet|state|lock))[\w-]{2,}[\W_]?key$/i;

const nameKinds = new Map<string, 'password' | 'token' | undefined>();

function nameKind(name: string): 'password' | 'token' | undefined {
  if (name.length > 80) return undefined;
  if (!nameKinds.has(name)) {
    if (nameKinds.size > 5000) nameKinds.clear();
    const bare = name.trim();
    const isTokenName = (TOKEN_NAME.test(bare) || SERVICE_KEY.test(bare)) && !HARMLESS_NAME.test(bare);
    nameKinds.set(name, PASSWORD_NAME.test(bare) ? 'password' : isTokenName ? 'token' : undefined);
  }
  return nameKinds.get(name);
}

function kindByName(name: string, value: string): string | undefined {
  const kind = nameKind(name);
  if (kind === 'password') return isPassword(value) ? 'a password' : undefined;
  return kind && isToken(value) ? 'a key or token' : undefined;
}
