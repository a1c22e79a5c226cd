// This folder runs inside QuickJS. The build bundles it into one string.
import type { JsonObject } from '../../../common/json.ts';
import { variablesFor, type Variables } from '../../expression/variables.ts';
import type { Answer, Job } from '../protocol.ts';
import { forgetSeed } from './clock.ts';
import { CODE_GLOBALS, FUNCTION_GLOBALS } from './code-globals.ts';
import { DATE_VARIABLES, isDateTime } from './dates.ts';
import { FUNCTIONS } from './helpers/functions.ts';
import { allowedKey, method } from './helpers/methods.ts';
import { jmespath } from './libraries.ts';
import { sharingItems } from './shared-items.ts';
import { fireNextTimer, forgetTimers } from './timers.ts';
import { CHECKS, reword } from './v8.ts';
import { ExpressionError, globals, host, parse, stringify } from './wall.ts';

/** What n8n offers and the sandbox does not. A name that n8n lacks too, such as `fetch`, is left undefined. */
const NOT_MODELLED = '$agentInfo $evaluateExpression $getPairedItem $rawParameter $secrets $self'.split(' ');
const NOT_MODELLED_IN_CODE = 'FormData setInterval clearInterval TextEncoderStream TextDecoderStream'.split(
  ' ',
);
const NOT_MODELLED_IN_FUNCTIONS = `getNodeParameter getBinaryData setBinaryData getBinaryDataAsync
  setBinaryDataAsync setInterval clearInterval`.split(/\s+/);

const refusing = (names: string[]): Variables =>
  Object.fromEntries(names.map((name) => [name, () => host.unsupported(name)]));

const constant = (values: Record<string, unknown>): Variables =>
  Object.fromEntries(Object.entries(values).map(([name, value]) => [name, () => value]));

// Taken before any of the workflow's code can replace them.
const Pattern = RegExp;
// oxlint-disable-next-line typescript/unbound-method -- it is called on a pattern
const { exec } = RegExp.prototype;

let variables: Variables = {};
let staticData = new Map<string, JsonObject>();
let answer: string | undefined;

function staticDataOf(scope: string): JsonObject {
  if (!staticData.has(scope)) staticData.set(scope, host.staticData(scope));
  return staticData.get(scope)!;
}

const LASTING: Variables = {
  ...DATE_VARIABLES,
  ...refusing(NOT_MODELLED),
  ...constant({ $jmespath: jmespath, $jmesPath: jmespath }),
};
const IN_CODE: Variables = {
  ...refusing(NOT_MODELLED_IN_CODE),
  ...constant({ ...CODE_GLOBALS, $getWorkflowStaticData: staticDataOf }),
};
const IN_FUNCTIONS: Variables = {
  ...constant(FUNCTION_GLOBALS),
  ...refusing(NOT_MODELLED_IN_FUNCTIONS),
  ...constant({ getWorkflowStaticData: staticDataOf }),
};

/** What each kind of code has beside the `$` names. */
const CODE_VARIABLES: Partial<Record<Job, (index: number) => Variables>> = {
  allItems: () => ({ ...IN_CODE, items: variables.$$items! }),
  eachItem: () => ({ ...IN_CODE, item: variables.$$item! }),
  function() {
    const items = Array.from({ length: host.inputCount() }, (_, index) => ({ ...host.input(index), index }));
    return { ...IN_FUNCTIONS, ...constant({ items }) };
  },
  functionItem: (index) => ({ ...IN_FUNCTIONS, ...constant({ item: host.input(index)?.json }) }),
};

const EVERYWHERE = Object.keys({ ...LASTING, ...variablesFor(host, 0) });
let offered: { readonly job: Job; readonly names: string[] } | undefined;

/** A name that only some kinds of code have is there only while such code runs, so that `typeof` tells the truth. */
function offer(job: Job, more: Variables, isFresh: boolean): void {
  Object.assign(variables, more);
  if (offered?.job === job && !isFresh) return;
  for (const name of offered?.names ?? []) delete globals[name];
  offered = { job, names: Object.keys(more) };
  offered.names.forEach(define);
}

EVERYWHERE.forEach(define);

function define(name: string): void {
  Object.defineProperty(globals, name, {
    configurable: !EVERYWHERE.includes(name),
    get: () => (variables[name] ?? LASTING[name]!)(),
    set(value: unknown) {
      variables[name] = () => value;
    },
  });
}

const ignore = (): void => {};
Object.defineProperties(globals, {
  console: { value: { log: ignore, info: ignore, warn: ignore, error: ignore, debug: ignore } },
  $$method: { value: method },
  $$key: { value: allowedKey },
  $$v8: { value: CHECKS },
  // In an expression, a name that nothing declares is undefined.
  $$undeclared: {
    value: new Proxy(
      {},
      {
        has: (_, name) => !(name in globals),
        get: (_, name) => (Object.hasOwn(FUNCTIONS, name) ? FUNCTIONS[name as string] : undefined),
      },
    ),
  },
});

type Body = (this: unknown) => unknown;

/** Gives the answer for an expression. For Code, `finish` gives it once the promises have run. */
export function start(compiled: () => Body, order: string): string | undefined {
  const [job, index] = order.split(' ') as [Job, string];
  const isCode = job in CODE_VARIABLES;
  // In n8n, a variable that code assigns without declaring it lasts for that node's items only.
  const isFresh = !isCode || index === '0' || job === 'functionItem';
  if (isFresh) for (const name of Object.keys(globals)) if (name !== 'Intl') delete globals[name];
  variables = variablesFor(isCode ? sharingItems() : host, Number(index), isCode);
  answer = undefined;
  forgetSeed();
  offer(job, CODE_VARIABLES[job]?.(Number(index)) ?? {}, isFresh);
  if (!isCode) return evaluate(compiled, job);
  void runCode(compiled).then((outcome) => (answer = outcome));
  return undefined;
}

/** Empty text asks the host to run the promises again, since a timer has fired. */
export function finish(): string | undefined {
  try {
    return answer ?? (fireNextTimer() ? '' : undefined);
  } catch (error) {
    return stringify({ error: describe(error) });
  }
}

/** `order` is JSON: a pattern, its flags and a text. */
export function matches(order: string): string {
  try {
    const [source, flags, text] = parse(order) as [string, string, string];
    return stringify({ value: exec.call(new Pattern(source, flags), text) !== null });
  } catch (error) {
    return stringify({ error: describe(error) });
  }
}

function evaluate(compiled: () => Body, job: Job): string {
  try {
    const value = compiled().call(undefined);
    if (job === 'date' && isDateTime(value)) return stringify({ value: [value.toISO(), value.zoneName] });
    return stringify(job === 'text' ? { value: asText(value) } : asValue(value));
  } catch (error) {
    reword(error);
    // n8n lets an expression that trips over a missing value come to nothing.
    return stringify(error instanceof ExpressionError ? { error: describe(error) } : {});
  }
}

function asText(value: unknown): string {
  return value || value === 0 || value === false ? String(value as string) : '';
}

function asValue(value: unknown): Answer {
  if (typeof value === 'function') throw new ExpressionError('this is a function, please add ()');
  if (value instanceof Date) return { special: { kind: 'date', text: value.toJSON() } };
  if (typeof value === 'number' && !Number.isFinite(value))
    return { special: { kind: 'number', text: `${value}` } };
  return { value };
}

async function runCode(compiled: () => Body): Promise<string> {
  forgetTimers();
  Object.assign(globals, { global: globals, module: { exports: {} } });
  staticData = new Map();
  try {
    const value = await compiled().call(globals);
    for (const [scope, data] of staticData) host.keepStaticData(scope, data);
    return stringify({ value });
  } catch (error) {
    reword(error);
    return stringify({ error: describe(error) });
  }
}

function describe(error: unknown): Answer['error'] {
  if (error instanceof ExpressionError) return { message: error.message };
  const { message, stack } = Object(error) as Partial<Error>;
  if (typeof message !== 'string') return { message: stringify(error) ?? 'Unknown error' };
  return { message: message.split('\n')[0]!.trim() || 'Unknown error', stack };
}
