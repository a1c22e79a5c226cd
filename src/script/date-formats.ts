// n8n formats dates with Luxon, whose tokens differ from Moment's and from those of spreadsheets.
import type { Span } from '../export/location.ts';
import { isProvided } from './provided-names.ts';
import { syntaxOf, type Script } from './script.ts';
import { constantOf, keyOf, spanOf, walk, type Tree } from './tree.ts';

export interface WrongToken {
  readonly span: Span;
  readonly token: string;
  /** What Luxon writes for it. */
  readonly gives: string;
  readonly meant: string;
}

/** Source: Luxon's table of tokens. `DD` alone is a sound way to write a whole date, so it counts only beside a month. */
const MISTAKES = [
  { pattern: /Y{2,4}/, gives: 'those very letters', correct: (token: string) => token.toLowerCase() },
  {
    pattern: /(?<=M\W{1,2})DD?(?!D)|(?<!D)DD?(?=\W{1,2}M)/,
    gives: 'a whole date',
    correct: (token: string) => token.toLowerCase(),
  },
  { pattern: /(?<=[hH]:)nn/, gives: 'the number of the week', correct: () => 'mm' },
];

/** The first token in a script's date formats that does not mean what its author took it for. */
export function wrongDateToken(script: Script): WrongToken | undefined {
  const root = !script.plain && script.text.includes('ormat(') && syntaxOf(script).tree;
  if (!root) return undefined;
  let found: WrongToken | undefined;
  walk(root, ({ tree }) => {
    if (found || tree.type !== 'CallExpression') return !found;
    const [format] = tree.arguments;
    const text = isLuxonFormat(tree.callee as Tree, script) && constantOf(format);
    if (typeof text === 'string') found = mistakeIn(text, spanOf(format!));
    return true;
  });
  return found;
}

/** `format` is n8n's name for it in an expression. In Code, or on a name that n8n lacks, it can be Moment's. */
function isLuxonFormat(callee: Tree, { language }: Script): boolean {
  if (callee.type !== 'MemberExpression') return false;
  if (keyOf(callee) !== 'format') return keyOf(callee) === 'toFormat';
  let subject: Tree = callee;
  while (subject.type === 'MemberExpression' || subject.type === 'CallExpression')
    subject = subject.type === 'MemberExpression' ? subject.object : (subject.callee as Tree);
  return language === 'expression' && (subject.type !== 'Identifier' || isProvided(subject.name));
}

function mistakeIn(format: string, span: Span): WrongToken | undefined {
  // Luxon writes what is between single quotes as it stands.
  const parts = format.split(/('[^']*')/);
  const tokens = parts.filter((_, at) => at % 2 === 0).join('|||');
  const mistake = MISTAKES.find(({ pattern }) => pattern.test(tokens));
  if (!mistake) return undefined;
  const meant = parts.map((part, at) => (at % 2 ? part : corrected(part))).join('');
  return { span, token: mistake.pattern.exec(tokens)![0], gives: mistake.gives, meant };
}

function corrected(tokens: string): string {
  return MISTAKES.reduce((text, { pattern, correct }) => text.replace(pattern, correct), tokens);
}
