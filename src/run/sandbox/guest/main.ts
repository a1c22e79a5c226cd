// This folder runs inside QuickJS. The build bundles it into one string.
import type { JsonObject } from '../../../common/json.ts';
import { variablesFor, type Variables } from '../../expression/variables.ts';
import type { Answer, Job } from '../protocol.ts';
import { forgetSeed } from './clock.ts';
import { DATE_VARIABLES } from './dates.ts';
import { allowedKey, FUNCTIONS, method } from './helpers.ts';
import { sharingItems } from './shared-items.ts';
import { CHECKS, reword } from './v8.ts';
import { ExpressionError, globals, host, parse, stringify } from './wall.ts';

/** What n8n offers and the sandbox does not. A name that n8n lacks too, such as `fetch`, is left undefined. */
const NOT_MODELLED = `require helpers Buffer btoa atob FormData
  setTimeout setInterval setImmediate clearTimeout clearInterval clearImmediate
  TextEncoder TextDecoder TextEncoderStream TextDecoderStream
  $env $vars $secrets $binary $parameter $jmespath $jmesPath $evaluateExpression $nodeId $nodeVersion`.split(
  /\s+/,
);

// Taken before any of the workflow's code can replace them.
const Pattern = RegExp;
// oxlint-disable-next-line typescript/unbound-method -- it is called on a pattern
const { exec } = RegExp.prototype;

let variables: Variables = {};
let staticData = new Map<string, JsonObject>();
let answer: string | undefined;

const LASTING: Variables = {
  ...DATE_VARIABLES,
  ...Object.fromEntries(NOT_MODELLED.map((name) => [name, () => host.unsupported(name)])),
  $getWorkflowStaticData: () => (scope: string) => {
    if (!staticData.has(scope)) staticData.set(scope, host.staticData(scope));
    return staticData.get(scope);
  },
};

const EVERYWHERE = Object.keys({ ...LASTING, ...FUNCTIONS, ...variablesFor(host, 0) });

for (const name of [...EVERYWHERE, 'items', 'item']) {
  Object.defineProperty(globals, name, {
    get() {
      const read = variables[name] ?? LASTING[name];
      if (!read) throw new ReferenceError(`${name} is not defined`);
      return read();
    },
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
  // In an expression, a name that nothing declares is undefined. One with a `$` may be n8n's.
  $$undeclared: {
    value: new Proxy(
      {},
      {
        has: (_, name) => !(name in globals),
        get: (_, name) =>
          typeof name === 'string' && name.startsWith('$') ? host.unsupported(name) : undefined,
      },
    ),
  },
});

type Body = (this: unknown) => unknown;

/** Gives the answer for an expression. For Code, `finish` gives it once the promises have run. */
export function start(compiled: () => Body, order: string): string | undefined {
  const [job, index] = order.split(' ') as [Job, string];
  const isCode = job === 'eachItem' || job === 'allItems';
  // In n8n, a variable that code assigns without declaring it lasts for that node's items only.
  if (!isCode || index === '0')
    for (const name of Object.keys(globals)) if (name !== 'Intl') delete globals[name];
  variables = variablesFor(isCode ? sharingItems() : host, Number(index), isCode);
  answer = undefined;
  forgetSeed();
  if (!isCode) return evaluate(compiled, job);
  void runCode(compiled, job).then((outcome) => (answer = outcome));
  return undefined;
}

export function finish(): string | undefined {
  return answer;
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
  Object.assign(variables, FUNCTIONS);
  try {
    const value = compiled().call(undefined);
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

async function runCode(compiled: () => Body, job: Job): Promise<string> {
  Object.assign(variables, job === 'eachItem' ? { item: variables.$$item } : { items: variables.$$items });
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
