import type { Condition } from './conditions.ts';
import type { Value } from './value.ts';

/**
 * Whether a condition that holds is good news (1) or bad (-1) about a reply, and 0 where nothing says.
 * What the code gives for a failure decides, in any language. Without that the condition's words do.
 */
export function newsOf(condition: Condition, { failure }: Value): number {
  const holds = failure === undefined ? undefined : holdsFor(failure, condition);
  if (holds === undefined) return newsInWords(condition);
  return holds ? -1 : 1;
}

const isSame = (value: unknown, right: string): boolean => String(value) === right;

/** The operations of every version of If, each with the names of its opposite. */
const OPERATIONS: [is: RegExp, isNot: RegExp, holds: (value: unknown, right: string) => boolean][] = [
  [/^true$/, /^false$/, Boolean],
  [/^(?:notEmpty|isNotEmpty)$/, /^(?:empty|isEmpty)$/, (value) => value !== null && value !== ''],
  [/^exists$/, /^notExists$/, (value) => value !== null],
  [/^equals?$/, /^notEquals?$/, isSame],
];

function holdsFor(value: unknown, { operation, right = '' }: Condition): boolean | undefined {
  if (typeof right === 'object') return undefined;
  for (const [is, isNot, holds] of OPERATIONS) {
    if (is.test(operation) || isNot.test(operation))
      return holds(value, literalOf(right)) === is.test(operation);
  }
  return undefined;
}

/** `true`, whether it is typed plainly or as `={{ true }}`. */
function literalOf(right: string | number | boolean): string {
  return String(right)
    .replace(/^=|[{}]/g, '')
    .trim();
}

const BAD = /invalid|not_?valid|error|fail|problem|reject|declin|den(?:y|ied)|disapprov|^no$/i;
const GOOD = /valid|^(?:is_?)?ok$|passed|success|approve|accept|^yes$/i;
const NEGATIVE = /^(?:false|not(?!Empty)\w+|empty|isEmpty)$/;
const TEST = /^(!*)[^&|]*?(\w+)(?:['"]\])?(?:\.length)?(?: ?([!=]==?|>) ?['"]?(\w*)['"]?)?$/;
const LONGEST_TEST = 200;

const senseOf = (word: string): number => (BAD.test(word) ? -1 : Number(GOOD.test(word)));

function comparedWith(subject: number, literal: string): number {
  if (literal === 'true') return subject;
  return /^(?:false|null|undefined|0|)$/.test(literal) ? -subject : senseOf(literal);
}

function newsInWords({ left, operation, right = '' }: Condition): number {
  if (typeof left !== 'string' || left.length > LONGEST_TEST || typeof right === 'object') return 0;
  const [, nots = '', name = '', operator, literal = ''] =
    TEST.exec(left.replace(/^=\s*\{\{|\}\}\s*$/g, '').trim()) ?? [];
  let news = senseOf(name) * (nots.length % 2 ? -1 : 1);
  if (operator && operator !== '>') news = comparedWith(news, literal) * (operator.startsWith('!') ? -1 : 1);
  if (/^(?:lt|smaller)/.test(operation)) return 0;
  if (/equal|contains/i.test(operation) && !operation.startsWith('larger'))
    news = comparedWith(news, literalOf(right));
  return NEGATIVE.test(operation) ? -news : news;
}
