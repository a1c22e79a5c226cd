import { syntaxOf, type Script } from '../../../script/script.ts';
import { runFunction } from './calls.ts';
import { evaluate } from './expressions.ts';
import { Tracer, type Inputs, type Trace } from './tracer.ts';

/** One pass over a script with marks in place of data. Every branch is taken, and each loop once. */
export function traceOf(script: Script, inputs: Inputs): Trace {
  const tracer = new Tracer(script.text, inputs, evaluate);
  const statement = syntaxOf(script).tree?.body.at(-1);
  if (!statement) tracer.isOpaque = true;
  else if (statement.type !== 'FunctionDeclaration') tracer.result = tracer.visit(statement);
  else {
    const items = runFunction(tracer, statement, []);
    const returned = items.fields?.get('json') ?? items;
    // Code often changes its items in a loop, and returns the list that it began with.
    tracer.result = returned === inputs.item ? tracer.item : returned;
  }
  return tracer;
}
