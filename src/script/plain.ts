// The forms of expression that are so common and so simple that they need no parser.

/** One read and nothing else, such as `$('A').item.json.b`. */
export interface PlainRead {
  /** Undefined for the node's own input. */
  readonly nodeName: string | undefined;
  readonly fields: readonly string[];
}

const PLAIN_READ =
  /^\s*\$(?:\('([^'\\\r\n]+)'\)\.(?:item|first\(\))\.)?json\.([A-Za-z_]\w*(?:\.[A-Za-z_]\w*){0,50})\s*$/;

export function plainRead(source: string): PlainRead | undefined {
  const match = PLAIN_READ.exec(source);
  return match ? { nodeName: match[1], fields: match[2]!.split('.') } : undefined;
}

const STRING = String.raw`'[^'\\\r\n]*'|"[^"\\\r\n]*"|\x60[^\x60\\$]*\x60`;
const LITERAL = String.raw`(?:${STRING}|[1-9]\d*|0)`;
const PATH = String.raw`\$\w*(?:\??\.[A-Za-z_]\w*|\[${LITERAL}\]|\((?:${LITERAL}(?:, ?${LITERAL})*)?\))*`;
const OPERAND = `(?:${PATH}|${LITERAL})`;
/** The editor puts a comment before each `$fromAI`. */
const SIMPLE = new RegExp(String.raw`^\s*(?:/\*[\w-]+\*/ )?${OPERAND}(?: *(?:\|\||\+) *${OPERAND})*\s*$`);
const LONGEST_SIMPLE = 500;

/** Whether an expression is only paths and constants, such as `$('A').item.json.b || 'none'`, and so is sound. */
export function isSimple(text: string): boolean {
  return text.length <= LONGEST_SIMPLE && SIMPLE.test(text);
}
