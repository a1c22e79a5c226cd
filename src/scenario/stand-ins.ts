// Puts invented values in the place of people's details, so that a recording can go into git.
import { detailsIn, type Detail } from '../analysis/personal-data.ts';
import { personalSignsIn } from '../analysis/personal-text.ts';
import { forEachString, isObject, tryParse, unicodeEscape, type Json } from '../common/json.ts';
import { nameParts } from '../common/name-parts.ts';

export interface StandIns {
  /** A copy in which each detail, wherever it is written, has its own stand-in. */
  readonly replace: <T extends Json | undefined>(data: T) => T;
  readonly kinds: readonly Detail[];
}

const padded = (count: number, length: number): string => `${count}`.padStart(length, '0');

/** Each is in a range that is kept for fiction, or fails its check digits. */
const INVENTED: Record<Detail, (count: number, real: string) => string> = {
  'e-mail address': (count) => `user${count}@example.com`,
  'phone number': (count, real) => `${real.startsWith('+') ? '+' : ''}1555${padded(count, 7)}`,
  'bank account': (count, real) =>
    `${real.slice(0, 2)}00${padded(count, real.replaceAll(' ', '').length - 4)}`,
  'card number': (count) => `4${padded(count, 15)}`,
  'identity number': (count, real) =>
    real.replace(/\d/g, '0').replace(/0+(?=\D*$)/, ({ length }) => padded(count, length)),
  'date of birth': (_, real) =>
    real.replace(/\d+/g, ({ length }) => (length < 4 ? padded(1, length) : '1990'.padEnd(length, '01'))),
  'home address': (count) => `123 Example Street ${count}`,
  name: (count) => `Example${count}`,
};

/** What may be an address or a phone number, inside a longer text. */
const CANDIDATE = /[\w.+-]{1,64}@[a-z\d-]+(?:\.[a-z\d-]+)+|\+\d(?:[ ().-]{0,2}\d){9,14}/gi;

/** Such a field is a person's name only beside another detail, since a product has a name too. */
const NAME_FIELD = /^(?:(?:first|given|display|real) ?)?name$/;

type Visitor = (detail: Detail, real: string) => void;

function forEachDetail(data: Json | undefined, found: Visitor, key = ''): void {
  if (Array.isArray(data)) for (const entry of data) forEachDetail(entry, found, key);
  else if (isObject(data)) {
    const fields = Object.entries(data);
    const isPerson = fields.some(
      ([name, value]) => typeof value !== 'object' && detailsIn({ [name]: value }).size > 0,
    );
    for (const [name, value] of fields) {
      const isName = isPerson && NAME_FIELD.test(nameParts(name).join(' ').toLowerCase());
      forEachDetail(name, found);
      forEachDetail(value, found, isName ? 'full name' : name);
    }
  } else if (typeof data === 'string' || typeof data === 'number') inText(`${data}`, key, found);
}

function inText(text: string, key: string, found: Visitor): void {
  // A model's reply, or a request's body, is often JSON.
  const inner = /^\s*[[{]/.test(text) ? tryParse(text) : undefined;
  if (inner) return forEachDetail(inner, found);
  const parts = (text.match(CANDIDATE) ?? []).flatMap((part) =>
    [...detailsIn(part)].map((detail) => ({ detail, part })),
  );
  for (const { detail, part } of parts) found(detail, part);
  if (parts.length > 0) return;
  for (const detail of detailsIn({ [key]: text }))
    for (const part of detail === 'name' ? (text.match(/\p{Lu}\p{L}+/gu) ?? []) : [text]) found(detail, part);
}

/** What `written` holds stays as it is: the workflow is in git already, and may compare with it. */
export function standInsFor(data: Json, written: string): StandIns {
  const standIns = new Map<string, string>();
  const counts = new Map<Detail, number>();
  forEachDetail(data, (detail, real) => {
    if (standIns.has(real) || wholeWords([real]).test(written)) return;
    counts.set(detail, (counts.get(detail) ?? 0) + 1);
    const invented = INVENTED[detail](counts.get(detail)!, real);
    const domain = real.split('@')[1];
    standIns.set(
      real,
      domain && written.includes(domain) ? invented.replace('example.com', domain) : invented,
    );
  });
  // As in a link.
  for (const [real, invented] of standIns)
    if (real.includes('@')) standIns.set(real.replace('@', '%40'), invented.replace('@', '%40'));
  const pattern = wholeWords([...standIns.keys()]);
  const inWords = (text: string): string => text.replace(pattern, (real) => standIns.get(real) ?? real);
  const replace = (value: Json | undefined): Json | undefined => {
    if (typeof value === 'string') return inWords(value);
    if (typeof value === 'number') return Number(standIns.get(`${value}`) ?? value);
    if (Array.isArray(value)) return value.map(replace) as Json;
    if (!isObject(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, entry]) => [inWords(key), replace(entry)]));
  };
  return { replace: replace as StandIns['replace'], kinds: [...counts.keys()] };
}

/** The longest first. JSON inside a text has `\n` before a word that starts a line. */
function wholeWords(texts: readonly string[]): RegExp {
  const any = texts.toSorted((a, b) => b.length - a.length).map((text) => text.replace(/\W/g, unicodeEscape));
  return new RegExp(String.raw`(?:(?<![\p{L}\d])|(?<=\\[nt]))(?:${any.join('|')})(?![\p{L}\d])`, 'gu');
}

/** The signs of a person that are left in running text, where nothing tells how far a detail goes. */
export function signsLeftIn(data: Json): string[] {
  const signs = new Set<string>();
  forEachString(data, (text, path) => {
    for (const sign of personalSignsIn(text.replace(STAND_INS, '')))
      signs.add(`${sign} in ${path.join('.')}`);
  });
  return [...signs];
}

const STAND_INS = /user\d+@\S+|\+?1555\d{7}|\b[A-Z]{2}000\d+|\b000-00-\d+|123 Example Street/g;
