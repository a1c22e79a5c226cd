import { printParseErrorCode, visit } from 'jsonc-parser';
import { tryParse, type Json } from '../common/json.ts';
import { excessOfNesting, excessOfText } from './limits.ts';
import { endOfValue, skipSpace } from './scan.ts';

/** Why a text cannot be read. */
export interface Flaw {
  /** Never quotes the file, which may hold a secret. */
  readonly cause: string;
  readonly offset?: number;
}

/** The top-level values of a text, as far as the first that is malformed. */
export function parseAll(text: string): { values: { json: Json; start: number }[]; flaw?: Flaw } {
  const whole = tryParse(text);
  if (whole !== undefined) return { values: [{ json: whole, start: 0 }] };
  const values = [];
  let start = skipSpace(text, 0);
  do {
    const end = text[start] === '{' || text[start] === '[' ? endOfValue(text, start) : start;
    const json = tryParse(text.slice(start, end));
    if (json === undefined) return { values, flaw: explain(text, start, values.length > 0) };
    values.push({ json, start });
    start = skipSpace(text, end);
  } while (start < text.length);
  return { values };
}

/** Reads a text that must be one JSON value, within the limits. */
export function parseOne(text: string): { json: Json } | Flaw {
  const tooMuch = excessOfText(text);
  if (tooMuch) return { cause: tooMuch };
  const { values, flaw } = parseAll(text);
  if (flaw) return flaw;
  if (values[1])
    return { cause: 'it holds several JSON values: make them one list', offset: values[1].start };
  const tooDeep = excessOfNesting(values[0]!.json);
  return tooDeep ? { cause: tooDeep } : values[0]!;
}

/** Settings files such as tsconfig.json have comments, and are no damaged exports. */
export function isSettingsFile(text: string): boolean {
  return /^\s*[{[/]/.test(text) && !text.includes('"nodes"') && !firstSyntaxError(text, true);
}

/** Whether a text has n8n's nodes in it, however they are quoted, escaped or wrapped. */
export function looksLikeWorkflow(text: string): boolean {
  return (
    text.includes('typeVersion') &&
    /\btype(?:\W|&quot;){1,12}(?:[\w-]{1,80}\\*\/)?n8n-nodes-[\w-]+\.\w/.test(text)
  );
}

const DOWNLOAD = "in n8n, open the workflow's ... menu, choose Download, and give that file";

export const IS_A_LINK = `it is a link, and not the workflow itself: ${DOWNLOAD}`;

const OTHER_FORMATS: [RegExp, string][] = [
  // The first bytes of PNG, JPEG, GIF, WebP and HEIC files, as UTF-8 reads them.
  [/^(?:\uFFFDPNG|\uFFFD{3}|GIF8[79]a|RIFF[^]{1,4}WEBP|[^]{0,4}ftyp)/, `it is a picture: ${DOWNLOAD}`],
  [/^%PDF-/, `it is a PDF: ${DOWNLOAD}`],
  [/^(?:(?:\[[^\]\n]{0,200}\]\(|["<])?https?:\/\/\S+\s*$|\[InternetShortcut\])/, IS_A_LINK],
  [/^$/, 'it is empty'],
  [/^```/, 'it starts with a Markdown fence: delete the ``` lines around the JSON'],
  [/^\{\\rtf/, 'it was saved as rich text: save it again as plain text'],
  [/^<(?!think)/, 'it is a web page or XML, not JSON: download the raw file'],
  [/^PK/, 'it is a zip archive or an Office document, not JSON: unpack it, and give the export in it'],
  [/^[{[]\s*[“”]/, 'its quotes are curly, as a word processor saves them: download it from n8n again'],
  [
    /^[{[\s]+'/,
    'its quotes are single, as Python prints them: write it with json.dump, or download it again',
  ],
];

/** Prose can open with a quotation or a Markdown link too. */
const STARTS_AS_JSON = /^(?:[{/]|\[(?!\p{L}[^\]\n]{0,200}\])|"\s*[{[])/u;

function explain(text: string, start: number, afterJson: boolean): Flaw {
  const rest = text.slice(start);
  if (afterJson && !/^[{[]/.test(rest))
    return { cause: 'text follows the JSON, and n8n will refuse it: delete it', offset: start };
  const format = OTHER_FORMATS.find(([pattern]) => pattern.test(rest));
  if (format) return { cause: format[1] };
  if (rest.startsWith('\uFFFD'))
    return {
      cause:
        'it is not text: if it is an n8n package or another archive, unpack it, and give the export in it',
    };
  if (!STARTS_AS_JSON.test(rest)) {
    const opening = rest.search(/\{\s*"/);
    if (opening < 0) return { cause: `it is text, with no JSON in it: ${DOWNLOAD}` };
    return {
      cause:
        'it has text around the JSON, as a chat answer does: keep only the JSON, from its first { to its last }',
      offset: start + opening,
    };
  }
  if (/^[{[]/.test(rest) && endOfValue(rest, 0) > rest.length && !/[}\]]\s*$/.test(rest.slice(-100))) {
    return { cause: 'it ends before its JSON does, so it was probably cut short', offset: text.length };
  }
  const error = firstSyntaxError(rest);
  return {
    cause: `it is not valid JSON: ${error?.what ?? 'it is malformed'}`,
    offset: start + (error?.offset ?? 0),
  };
}

/** The slips of someone who edits by hand get plain words, and the rest the parser's. */
function syntaxText(code: number, text: string, offset: number): string {
  const name = printParseErrorCode(code);
  if (name === 'InvalidCommentToken') return 'it has a comment: delete it';
  if (/[}\]]/.test(text.charAt(offset)) && text.slice(0, offset).trimEnd().endsWith(','))
    return 'a comma comes before this closing bracket: delete the comma';
  return name.replace(/\B[A-Z]/g, ' $&').toLowerCase();
}

function firstSyntaxError(text: string, lenient = false): { what: string; offset: number } | undefined {
  let first: { what: string; offset: number } | undefined;
  const onError = (code: number, offset: number): never => {
    first = { what: syntaxText(code, text, offset), offset };
    throw new SyntaxError(first.what);
  };
  try {
    visit(text, { onError }, { disallowComments: !lenient, allowTrailingComma: lenient });
  } catch {
    return first ?? { what: 'it is nested too deeply', offset: 0 };
  }
  return undefined;
}
