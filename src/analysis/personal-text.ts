// Signs in running text that it is about a real person. They are only ever a reason for someone to look.

interface Sign {
  readonly what: string;
  readonly pattern: RegExp;
  /** Invented records have these too, so they count only in text that does not call itself invented. */
  readonly isWeak?: boolean;
}

const RESERVED_DOMAIN = String.raw`(?:[\w-]{1,63}\.){0,5}(?:example(?:\.\w{2,3})?|test|invalid|localhost)\b(?!\.?[\w-])`;
const DATE = String.raw`\d{1,4}[./-]\d{1,2}[./-]\d{2,4}|\d{1,2}\.? \p{L}{3,9} \d{4}|\p{L}{3,9} \d{1,2},? \d{4}`;

const SIGNS: readonly Sign[] = [
  {
    what: 'an e-mail address',
    pattern: new RegExp(String.raw`\w@(?!${RESERVED_DOMAIN})[\w-]{1,63}\.\w{2}`, 'i'),
  },
  { what: 'an e-mail address', pattern: /\p{L}{2}[._]\p{L}{2,30}@[\w-]{1,63}\.\w/u, isWeak: true },
  {
    what: 'a phone number',
    pattern:
      /(?<![\w+])\+\d(?:[ ().-]{0,2}\d){8,14}|\(\d{3}\) ?\d{3}[ -]\d{4}|\b\d{3}-\d{3}-\d{4}\b|\b(?:tel|phone|mobile?|telefon)\b\W{1,4}\d(?:[ /-]?\d){6}/i,
  },
  {
    what: 'a date of birth',
    pattern: new RegExp(String.raw`\b(?:born|dob|birth|geb|geboren|geburtsdatum)\b.{0,12}?(?:${DATE})`, 'iu'),
  },
  { what: 'a bank account number', pattern: /\b[A-Z]{2}\d\d(?: ?[A-Z\d]{4})(?: ?\d{4}){2,6}/ },
  { what: 'a card number', pattern: /\b[3-6]\d{3}(?:[ -]\d{4}){3}\b/ },
  { what: 'a social security number', pattern: /\b\d{3}-\d\d-\d{4}\b/ },
  {
    what: 'a medical or identity number',
    pattern:
      /\b(?:MRN|NHS|passport|(?:patient|insurance|medical record) (?:id|no|number))\b[^\d\n]{0,10}\d{3} ?\d{2}/i,
  },
  {
    what: 'the name of a person',
    pattern:
      /\b(?:Mrs?|Ms|Miss|Herrn?|Frau|[Pp]atient(?:in)?|[Pp]articipant)[.:]? \p{Lu}\p{Ll}+ \p{Lu}\p{Ll}/u,
    isWeak: true,
  },
  {
    what: 'a street address',
    pattern:
      /\b\d{1,5} \p{Lu}\p{Ll}{2,20} (?:Street|St|Road|Rd|Avenue|Ave|Lane|Drive)\b|(?:straße|strasse|str\.) \d/u,
    isWeak: true,
  },
];

const INVENTED = /synthet|ficti|fiktiv|invented|made.up|erfunden/i;
/** North America keeps 555-0100 to 555-0199 for fiction. */
const FICTIONAL_PHONE = /555[ .-]01\d\d/g;

export function personalSignsIn(text: string): string[] {
  const isInvented = INVENTED.test(text);
  const checked = isInvented ? text.replace(FICTIONAL_PHONE, '') : text;
  const found = SIGNS.filter(({ pattern, isWeak }) => !(isWeak && isInvented) && pattern.test(checked));
  return [...new Set(found.map(({ what }) => what))];
}
