// What the name of a field, header or variable says about its value.

import { nameParts } from '../../common/name-parts.ts';

/**
 * Any value of a `password` or a `key` is a secret, unless it is a placeholder. A name such as `token` or `shop_key`
 * has other uses, so it is `ambiguous` and its value must look random. An `identifier` only sounds like a secret.
 */
export type NameKind = 'password' | 'key' | 'cookie' | 'ambiguous' | 'identifier';

const anyOf = (list: string): string => `(?:${list.trim().split(/\s+/).join('|')})`;
const ending = (...endings: string[]): RegExp => new RegExp(`(?:^|_)(?:${endings.join('|')})$`);

/** Each pattern is tried on the name in lower case, with `_` between its words. The first that matches decides. */
const KINDS: readonly (readonly [NameKind, RegExp])[] = [
  [
    'identifier',
    ending(
      `${anyOf(`after base before buy continuation contract csrf cursor delta eos from idempotency invite next nextpage
        page pagination postman prev previous quote reply request resume scroll sell skip start stop sync to xsrf`)}_?tokens?`,
      `${anyOf(`cache column content conversation correlation current data dedup dedupe deduplication entity event field
        file folder foreign form group hash idempotence idempotency issue item job lock lookup map media memory message
        object order output partition primary project public publishable record redis resource routing row s_3 search
        session sheet site sort source state storage thread unique websocket`)}_?keys?`,
      `${anyOf('boarding day first second last season gate single')}_pass`,
      `${anyOf('has is show hide forgot include require')}_(?:password|secret|api_key)`,
      'key_id',
    ),
  ],
  ['cookie', /cookies?$/],
  [
    'password',
    /(?:pass_?(?:word|wd|phrase|code|wort)|pwd|secret|kennwort|wachtwoord|de_passe|contrase[n_]a)$/,
  ],
  [
    'password',
    ending('pass', 'pw', 'senha', `password_${anyOf('admin db database ftp imap mail smtp ssh user')}`),
  ],
  [
    'key',
    ending(
      `\\w*api_?(?:key|token)`,
      `${anyOf(`access admin aes app application auth cipher client consumer crypto decryption encryption hmac jwt licen[cs]e
        master private secret service signature signing subscription webhook`)}_?key`,
      `${anyOf('access admin app auth bearer bot private refresh secret security verification verify webhook')}_?token`,
      '^x_\\w+_(?:key|token)',
      'authorization',
    ),
  ],
  ['ambiguous', /(?:.keys?|tokens?|secret_id|secrets|passwords)$/],
  // The service can come first or last: `weather_api`, `apiKeyOpenAI`, `token_telegram`.
  ['ambiguous', ending('\\w*api', anyOf('auth appid sig bearer credential pat'))],
  [
    'ambiguous',
    ending(
      `(?:api_?key|^token|^key|^secret)_(?!\\w*${anyOf('ids? name hash address mint account contract url uri type prefix hint')}$)\\w+`,
    ),
  ],
];

/** What can follow such a name: `API_KEY_PROD_2`. */
const QUALIFIERS = new RegExp(
  `(?:_${anyOf('value \\d+ prod production live dev test staging sandbox backup main old new')})+$`,
);

const CLUE =
  /pass|pw|secret|key|token|auth|api|appid|sig|bearer|credential|pat|cookie|woord|kennw|senha|contrase/i;

/** An export repeats a few hundred names thousands of times. */
const known = new Map<string, NameKind | null>();
const MOST_KNOWN = 20_000;
const LONGEST_NAME = 80;

export function kindOfName(name: string): NameKind | null {
  let kind = known.get(name);
  if (kind === undefined) {
    if (known.size === MOST_KNOWN) known.clear();
    known.set(name, (kind = CLUE.test(name) ? classify(name.slice(-LONGEST_NAME)) : null));
  }
  return kind;
}

function classify(name: string): NameKind | null {
  const words = nameParts(name.replace(/ \(.*\)$/, ''))
    .join('_')
    .toLowerCase()
    .replace(QUALIFIERS, '');
  return KINDS.find(([, pattern]) => pattern.test(words))?.[0] ?? null;
}
