import { parseDate } from './parse-date.ts';
import { luxon } from '../dates.ts';
import { library } from '../libraries.ts';
import { host, stringify } from '../wall.ts';
import { demand, emptiness, type Helpers } from './kinds.ts';
import { isTimestampUnit, timestampToDate } from './numbers.ts';

interface TextLibrary {
  readonly stringExtensions: { functions: Record<string, (text: string, values: unknown[]) => unknown> };
}

/** n8n's own package does these. Their patterns can take long, so it runs in here, where work is counted. */
const WITH_PATTERNS = `extractDomain extractEmail extractUrl isDomain isEmail isUrl quote removeMarkdown
  toDecimalNumber toFloat toInt toSnakeCase toWholeNumber`.split(/\s+/);

/** These need further libraries, and take a time in step with the text, so the host does them. */
const WITH_LIBRARIES = 'base64Decode base64Encode extractUrlPath hash replaceSpecialChars toTitleCase'.split(
  ' ',
);

const borrowed =
  (name: string) =>
  (text: string, ...values: unknown[]): unknown =>
    library<TextLibrary>('text').stringExtensions.functions[name]!(text, values);

export const TEXT: Helpers = {
  ...emptiness((text: string) => text === ''),
  ...Object.fromEntries(WITH_PATTERNS.map((name) => [name, borrowed(name)])),
  ...Object.fromEntries(
    WITH_LIBRARIES.map((name) => [
      name,
      (text: string, ...values: unknown[]) => host.textHelper(name, text, values),
    ]),
  ),
  toJsonString: (text: string) => stringify(text),
  toBoolean: (text: string) => !/^(?:false|no|0|)$/i.test(text),
  length: (text: string) => text.length,
  toNumber: (text: string) => (Number.isNaN(Number(text)) ? borrowed('toNumber')(text) : Number(text)),
  isNumeric: (text: string) => !text.includes(' ') && text.trim() !== '' && !Number.isNaN(Number(text)),
  toSentenceCase: (text: string) =>
    text
      .toLowerCase()
      .replace(/\p{L}[^!?.]*/gu, (sentence) => sentence.replace(/^./u, (first) => first.toUpperCase())),
  removeTags: (text: string) => text.replace(/<[^>]*>?/g, ''),
  urlEncode: (text: string, isWhole = false) => (isWhole ? encodeURI : encodeURIComponent)(text),
  urlDecode: (text: string, isWhole = false) => (isWhole ? decodeURI : decodeURIComponent)(text),
  parseJson(text: string) {
    const hint = text.includes("'") ? ". Check you're using double quotes" : '';
    demand(!host.jsonError(text), `Parsing failed${hint}`);
    return JSON.parse(text) as unknown;
  },
  toDate(text: string) {
    const date = new Date(text);
    demand(!Number.isNaN(date.getTime()), 'cannot convert to date');
    if (!text.includes(':')) date.setHours(0, 0, 0);
    return date;
  },
  toDateTime(text: string, format?: string) {
    if (isTimestampUnit(format)) return timestampToDate(Number(text), format);
    if (format) return luxon().DateTime.fromFormat(text, format);
    const date = parseDate(luxon().DateTime, text);
    demand(date.isValid, 'cannot convert to Luxon DateTime');
    return date;
  },
};
