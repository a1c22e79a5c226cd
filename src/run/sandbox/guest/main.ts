// This folder runs inside QuickJS. The build bundles it into strings.
import type { JsonObject } from '../../../common/json.ts';
import { RUN_VARIABLES } from '../../expression/run-variables.ts';
import { variablesFor, type Variables } from '../../expression/variables.ts';
import type { Answer, Job } from '../protocol.ts';
import { forgetSeed } from './clock.ts';
import { DATE_VARIABLES, datesAsText, isDateTime, isSpan } from './dates.ts';
import './intl.ts';
import { jmespath, library } from './libraries.ts';
import { allowedKey, helpers, method } from './members.ts';
import type * as Node from './node-globals.ts';
import { sharingItems } from './shared-items.ts';
import './sort.ts';
import { fireNextTimer, forgetTimers, TIMER_GLOBALS } from './timers.ts';
import { CHECKS, reword } from './v8.ts';
import { ExpressionError, globals, host, parse, stringify } from './wall.ts';

/** What n8n offers and the sandbox does not. A name that n8n lacks too, such as `fetch`, is left undefined. */
const refusing = (names: string): Variables =>
  Object.fromEntries(names.split(' ').map((name) => [name, () => host.unsupported(name)]));

const fromNode = (...names: (keyof typeof Node.NODE_GLOBALS)[]): Variables =>
  Object.fromEntries(names.map((name) => [name, () => library<typeof Node>('node').NODE_GLOBALS[name]]));

const constant = (values: Record<string, unknown>): Variables =>
  Object.fromEntries(Object.entries(values).map(([name, value]) => [name, () => value]));

// Taken before any of the workflow's code can replace them.
const Pattern = RegExp;
// oxlint-disable-next-line typescript/unbound-method -- it is called on a pattern
const { exec } = RegExp.prototype;

let variables: Variables = {};
let itemIndex = 0;
let staticData = new Map<string, JsonObject>();
let ownModule: object | undefined;
let answer: string | undefined;

function staticDataOf(scope: string): JsonObject {
  if (!staticData.has(scope)) staticData.set(scope, host.staticData(scope));
  return staticData.get(scope)!;
}

const LASTING: Variables = {
  ...DATE_VARIABLES,
  ...Object.fromEntries(
    Object.entries(RUN_VARIABLES).map(([name, read]) => [name, () => read(host, itemIndex)]),
  ),
  ...refusing('$agentInfo $evaluateExpression $getPairedItem $rawParameter $secrets $self'),
  ...constant({ $jmespath: jmespath, $jmesPath: jmespath }),
};
const IN_SCRIPTS: Variables = {
  ...constant({ ...TIMER_GLOBALS, global: globals }),
  module: () => (ownModule ??= { exports: {} }),
  ...fromNode('Buffer', 'require', 'helpers'),
  ...refusing('setInterval clearInterval'),
};
const IN_CODE: Variables = {
  ...IN_SCRIPTS,
  ...fromNode('btoa', 'atob', 'TextEncoder', 'TextDecoder'),
  ...refusing('FormData TextEncoderStream TextDecoderStream'),
  $getWorkflowStaticData: () => staticDataOf,
};
const IN_FUNCTIONS: Variables = {
  ...IN_SCRIPTS,
  ...refusing('getNodeParameter getBinaryData setBinaryData getBinaryDataAsync setBinaryDataAsync'),
  getWorkflowStaticData: () => staticDataOf,
};

/** What Function or Function Item was given, as opposed to what its code makes. */
let handedIn = new Set<unknown>();

/** Function and Function Item work on a copy of their input, so their changes do not show in `$json`. */
function copyOfItems(): unknown {
  const items = Array.from({ length: host.inputCount() }, (_, index) => ({ ...host.input(index), index }));
  handedIn = new Set(items);
  variables.items = () => items;
  return items;
}

function copyOfItem(): unknown {
  const item = host.input(itemIndex)?.json;
  handedIn = new Set([item]);
  variables.item = () => item;
  return item;
}

/** What each kind of code has beside the `$` names. */
const CODE_VARIABLES: Partial<Record<Job, Variables>> = {
  allItems: { ...IN_CODE, items: () => variables.$$items!() },
  eachItem: { ...IN_CODE, item: () => variables.$$item!() },
  function: { ...IN_FUNCTIONS, items: copyOfItems },
  functionItem: { ...IN_FUNCTIONS, item: copyOfItem },
};

const EVERYWHERE = Object.keys({ ...LASTING, ...variablesFor(host, 0) });
let offered: Variables | undefined;

/** A name that only some kinds of code have is there only while such code runs, so that `typeof` tells the truth. */
function offer(more: Variables | undefined): void {
  for (const name in offered) delete globals[name];
  offered = more;
  for (const name in offered) define(name, true);
}

for (const name of EVERYWHERE) define(name, false);

function define(name: string, configurable: boolean): void {
  Object.defineProperty(globals, name, {
    configurable,
    get: () => (variables[name] ?? offered?.[name] ?? LASTING[name]!)(),
    set(value: unknown) {
      variables[name] = () => value;
    },
  });
}

/** n8n puts an empty object in the place of each of these in an expression. */
const EMPTIED = new Set(
  'escape unescape eval Function Promise Proxy Reflect Buffer require fetch setTimeout globalThis'.split(' '),
);

const ignore = (): void => {};
Object.defineProperties(globals, {
  console: { value: new Proxy({}, { get: () => ignore }) },
  $$method: { value: method },
  $$key: { value: allowedKey },
  $$v8: { value: CHECKS },
  // In an expression, a name that nothing declares is undefined.
  $$undeclared: {
    value: new Proxy(
      {},
      {
        has: (_, name) => !(name in globals) || EMPTIED.has(name as string) || name === 'console',
        get: (_, name) =>
          typeof name !== 'string' ? undefined : EMPTIED.has(name) ? {} : helpers().FUNCTIONS[name],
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
  const leftOver = isFresh ? Object.keys(globals) : [];
  for (const name of leftOver) delete globals[name];
  itemIndex = Number(index);
  variables = variablesFor(isCode ? sharingItems() : host, itemIndex, isCode);
  answer = undefined;
  forgetSeed();
  if (leftOver.length > 0 || offered !== CODE_VARIABLES[job]) offer(CODE_VARIABLES[job]);
  if (!isCode) return evaluate(compiled, job);
  void runCode(compiled, job).then((outcome) => (answer = outcome));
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
    if (job === 'json')
      return stringify({ value: typeof value === 'object' ? stringify(value) : String(value as string) });
    return job === 'text' ? stringify({ value: asText(value) }) : stringify(asValue(value), datesAsText());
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
  if (typeof value === 'bigint') host.unsupported('a BigInt as the value of an expression');
  if (isSpan(value)) host.unsupported('a Duration or an Interval as the value of an expression');
  if (value instanceof Date) return { special: { kind: 'date', text: `${value.getTime()}` } };
  if (typeof value === 'number' && !Number.isFinite(value))
    return { special: { kind: 'number', text: `${value}` } };
  return { value };
}

async function runCode(compiled: () => Body, job: Job): Promise<string> {
  forgetTimers();
  ownModule = undefined;
  staticData = new Map();
  try {
    const value = await compiled().call(globals);
    for (const [scope, data] of staticData) host.keepStaticData(scope, data);
    if (!job.startsWith('function')) return stringify({ value });
    return stringify({
      value: { result: value, areMade: [value].flat().map((entry) => !handedIn.has(entry)) },
    });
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
