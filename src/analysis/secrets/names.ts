// What the name of a field, header or variable says about its value.

import { nameParts } from '../../common/name-parts.ts';

export type NameKind = 'password' | 'token' | 'cookie';

const anyOf = (list: string): string => `(?:${list.trim().split(/\s+/).join('|')})`;

/** Each pattern is tried on the name in lower case, with `_` between its words. */
const PASSWORD = new RegExp(
  `(?:${anyOf('password passwd passphrase pwd secret passwort kennwort wachtwoord mot_de_passe contrase_a contrasena')}|(?:^|_)(?:pass|senha))$`,
);

const TOKEN = new RegExp(
  `(?:.key|token|authorization|secret_id|(?:^|_)${anyOf('auth appid sig bearer credential pat')})$`,
);

/** What can follow such a name: `API_KEY_PROD_2`, `apiKeys`. */
const QUALIFIERS = new RegExp(
  `(?:(?<=api_?key)s|_${anyOf('value \\d+ prod production live dev test staging sandbox backup main old new')})+$`,
);

/** The service can come last: `apiKeyOpenAI`, `token_telegram`. */
const FOR_SERVICE = new RegExp(
  `(?:^|_)(?:api_?key|token)_${anyOf(`airtable anthropic apify claude discord eleven_?labs facebook gemini git_?hub google groq
    hub_?spot instagram linked_?in mistral notion open_?ai open_?router perplexity serp_?api shopify slack stripe telegram
    twilio whats_?app you_?tube`)}$`,
);

/** Names of that form that hold a cursor, an id, a coin or a public value. */
const HARMLESS_TOKEN = new RegExp(
  `(?:^|_)${anyOf(`base buy continuation contract csrf cursor delta from invite next nextpage page pagination quote reply
    resume sell start sync to xsrf`)}_?token$`,
);

const HARMLESS_KEY = new RegExp(
  `(?:^|_)${anyOf(`cache column current data dedup dedupe field file foreign form group hash idempotency issue item job lock
    lookup map memory object output partition primary project public publishable record redis resource routing row
    s_3 search session sheet site sort source state storage thread unique`)}_?key$`,
);

/** An export repeats a few hundred names thousands of times. */
const known = new Map<string, NameKind | null>();
const MOST_KNOWN = 5000;
const LONGEST_NAME = 80;

export function kindOfName(name: string): NameKind | null {
  let kind = known.get(name);
  if (kind === undefined) {
    if (known.size === MOST_KNOWN) known.clear();
    known.set(name, (kind = judge(name.slice(-LONGEST_NAME))));
  }
  return kind;
}

function judge(name: string): NameKind | null {
  if (
    !/pass|pwd|secret|key|token|auth|appid|sig|bearer|credential|pat|cookie|woord|kennw|senha|contrase/i.test(
      name,
    )
  )
    return null;
  const words = nameParts(name).join('_').toLowerCase().replace(QUALIFIERS, '');
  if (/cookies?$/.test(words)) return 'cookie';
  if (PASSWORD.test(words)) return 'password';
  if (FOR_SERVICE.test(words)) return 'token';
  return TOKEN.test(words) && !HARMLESS_TOKEN.test(words) && !HARMLESS_KEY.test(words) ? 'token' : null;
}
