import { readPython } from './python/python.ts';
import { syntaxOf, type Script, type SyntaxFault } from './script.ts';

/** Why n8n will refuse the script. */
export function syntaxErrorOf(script: Script): SyntaxFault | undefined {
  if (script.language === 'python') return readPython(script).error;
  return script.language === 'javascript' ? faultInCode(script) : faultInExpression(script);
}

function faultInCode(script: Script): SyntaxFault | undefined {
  const { tree, error } = syntaxOf(script);
  const body = tree?.body[0];
  const endsEarly = body && body.end !== script.text.length;
  return endsEarly ? { message: "Unexpected token: '}'", start: body.end! - 1, end: body.end! } : error;
}

function faultInExpression(script: Script): SyntaxFault | undefined {
  const { plain, text } = script;
  if (plain) return undefined;
  const { tree, error } = syntaxOf(script);
  // n8n's parser takes `await` anywhere.
  if (!tree) return /\bawait\b/.test(text) ? undefined : error;

  // n8n uses the first statement, and that has to give a value.
  const [first] = tree.body;
  if (!first) return { message: 'There is nothing between the braces', start: 0, end: text.length };
  if (first.type === 'ExpressionStatement') return undefined;
  return {
    message: 'It starts with a statement, and not with a value',
    start: first.start!,
    end: first.end!,
  };
}

/** What n8n refuses in code that runs for each item. It looks in the text, and passes over lines that start as comments. */
export function listMethodIn({ text, lead }: Script): SyntaxFault | undefined {
  const found = /\$input\.(first|last|all|itemMatching)/.exec(text);
  if (!found) return undefined;
  const { 0: use, 1: method, index: start } = found;
  const isUse = (line: string): boolean => line.includes(method!) && !/^\s*(?:\/\/|\/\*|\*)/.test(line);
  if (!text.slice(lead).split('\n').some(isUse)) return undefined;
  return {
    message: `.${method}() cannot be used in the mode Run Once for Each Item`,
    start,
    end: start + use.length,
  };
}
