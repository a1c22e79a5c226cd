// People's details in stored items, told by their form and by the name of their field.
import { isObject, type Json } from '../common/json.ts';
import { nameParts } from '../common/name-parts.ts';
import { words } from '../common/words.ts';

export type Detail =
  | 'e-mail address'
  | 'phone number'
  | 'bank account'
  | 'card number'
  | 'identity number'
  | 'date of birth'
  | 'home address'
  | 'name';

/** The kinds of detail that some items hold. */
export function detailsIn(items: Json | undefined): Set<Detail> {
  const found = new Set<Detail>();
  const pending: [key: string, value: Json | undefined][] = [['', items]];
  for (const [key, value] of pending) {
    if (Array.isArray(value)) for (const entry of value) pending.push([key, entry]);
    else if (isObject(value)) for (const name in value) pending.push([name, value[name]]);
    else if (typeof value === 'string' || typeof value === 'number') addDetails(key, String(value), found);
  }
  return found;
}

const LONGEST_FIELD = 80;

function addDetails(key: string, text: string, found: Set<Detail>): void {
  if (!found.has('e-mail address') && hasEmailAddress(text, key)) found.add('e-mail address');
  if (!found.has('phone number') && text.includes('+') && text.match(INTERNATIONAL)?.some(isRealPhone))
    found.add('phone number');
  const detail = text.length <= LONGEST_FIELD && (byForm(text) ?? byField(key, text));
  if (detail) found.add(detail);
}

/** RFC 2606 and 6761, and the domains that people type for one. */
const RESERVED_DOMAIN =
  /(?:^|\.)(?:example|test|invalid|localhost|local|acme|sample|demo|domain|(?:your|my)-?[a-z]*)(?:\.[a-z]{2,3}){0,2}$/;

/** The mailboxes of RFC 2142, and others that belong to a function and to no person. */
const ROLES =
  words(`abuse admin billing contact help hello hostmaster info marketing news newsletter noc notification
  notifications office postmaster sales security service support team webmaster`);

/** The usual stand-ins for a person's name. */
const STAND_IN =
  /^(?:(?:john|jane|j)?[ ._-]?doe|john[ ._-]?smith|(?:max[ ._-]?)?mustermann|test|demo|sample|example|user|name|email|your|someone|foo|x{3})(?![a-z])/i;

const NO_REPLY = /no.?reply|not.?reply|bounce|daemon/;

/** Message, calendar and chat ids have the form of an address. */
const ID_FIELD = /(?:^|[_ -])id$|[a-z]I[dD]$|UID$|references|in-?reply-?to/;

function hasEmailAddress(text: string, key: string): boolean {
  for (let at = text.indexOf('@'); at > 0; at = text.indexOf('@', at + 1)) {
    const mailbox = /(?:^|[\s<>"'(,;:=[])([\w.+-]{1,40})$/
      .exec(text.slice(Math.max(0, at - 42), at))?.[1]
      ?.toLowerCase();
    const domain = /^[a-z][a-z\d-]*(?:\.[a-z\d-]+)*\.[a-z]{2,}/i
      .exec(text.slice(at + 1, at + 100))?.[0]
      .toLowerCase();
    if (!mailbox || !domain || RESERVED_DOMAIN.test(domain) || ROLES.has(mailbox) || STAND_IN.test(mailbox))
      continue;
    const isAutomated =
      NO_REPLY.test(mailbox) ||
      mailbox.length > 30 ||
      (mailbox.match(/\d+/g)?.length ?? 0) > 2 ||
      !/[a-z]/.test(mailbox);
    if (!isAutomated) return !ID_FIELD.test(key);
  }
  return false;
}

const INTERNATIONAL = /(?<![\w+/=.:-])\+[1-9](?:[ ().-]{0,2}\d){9,14}(?![\w+/=])/g;

/** Not a number that North America or Britain keeps for fiction, and not filler. */
function isRealPhone(text: string): boolean {
  const digits = text.replace(/\D/g, '');
  return (
    digits.length >= 9 &&
    digits.length <= 15 &&
    !/^1?(?:\d{3})?555|^(?:44|0)(?:7700900|2079460|1632960)/.test(digits) &&
    !isFiller(digits)
  );
}

/** Digits that repeat or count up or down, as made-up numbers do. */
function isFiller(digits: string): boolean {
  return /(\d)\1{5}|123456|234567|987654/.test(digits);
}

function byForm(text: string): Detail | undefined {
  if (/^[A-Z]{2}\d\d(?: ?[A-Z\d]){11,30}$/.test(text) && isIban(text.replaceAll(' ', '')))
    return 'bank account';
  return /^(?!000|666|9)\d{3}-\d\d-\d{4}$/.test(text) && !isFiller(text.replaceAll('-', ''))
    ? 'identity number'
    : undefined;
}

/** ISO 13616's check digits. */
function isIban(iban: string): boolean {
  const digits = (iban.slice(4) + iban.slice(0, 4)).replace(/[A-Z]/g, (letter) =>
    String(parseInt(letter, 36)),
  );
  return BigInt(digits) % 97n === 1n;
}

const MAY_BE_PERSONAL = /phone|mobile|tel|wa_id|birth|dob|card|passport|ssn|street|address|name/i;

/** The names are those of HTML's autofill fields, and their usual short forms. */
function byField(key: string, text: string): Detail | undefined {
  if (!MAY_BE_PERSONAL.test(key)) return undefined;
  const name = nameParts(key).join(' ').toLowerCase();
  if (/\b(?:(?:tele)?phone|mobile|tel|wa id)(?: number)?$/.test(name))
    return /^\+?[\d ().-]+$/.test(text) && isRealPhone(text) ? 'phone number' : undefined;
  if (/\b(?:birth ?(?:date|day)|of birth|dob)$/.test(name))
    return /\d{4}/.test(text) ? 'date of birth' : undefined;
  if (/\bcard(?: number)?$/.test(name)) return isCard(text.replace(/[ -]/g, '')) ? 'card number' : undefined;
  if (/\b(?:passport|ssn)(?: number)?$/.test(name))
    return /\d{6}/.test(text) && !isFiller(text) ? 'identity number' : undefined;
  if (/\b(?:home|street) address$/.test(name))
    return /\d/.test(text) && !text.startsWith('123') ? 'home address' : undefined;
  return /\b(?:last ?|family ?|full ?|sur)name$/.test(name) && /^\p{Lu}/u.test(text) && !STAND_IN.test(text)
    ? 'name'
    : undefined;
}

/** Luhn's check. The numbers that payment services give out for tests repeat a few digits. */
function isCard(digits: string): boolean {
  if (!/^\d{13,19}$/.test(digits) || new Set(digits).size < 5) return false;
  const doubled = (digit: number): number => (digit > 4 ? digit * 2 - 9 : digit * 2);
  const sum = digits
    .split('')
    .reduce(
      (total, digit, at) => total + ((digits.length - at) % 2 ? Number(digit) : doubled(Number(digit))),
      0,
    );
  return sum % 10 === 0;
}
