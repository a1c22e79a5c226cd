import { fact } from '../../common/fact.ts';
import { asText, isObject, type Json } from '../../common/json.ts';
import type { Workflow } from '../../export/workflow.ts';
import { expressionScript, type Script } from '../../script/script.ts';
import { isExpression, segmentsOf } from '../../script/segments.ts';
import { COST } from '../meter.ts';
import type { Turn } from '../state.ts';
import { NodeError } from '../stops.ts';
import { compileExpression, type PlainPath } from './compile.ts';
import { readsFor } from './reads.ts';
import { fromModel } from './run-variables.ts';
import { NamedNode, variablesFor, type Variables } from './variables.ts';

/** Text and code by turns. */
type Template = readonly (string | Script)[];

/** A parameter's value for one item, with each expression in it worked out. */
export function evaluate(value: Json | undefined, turn: Turn, itemIndex: number): Json | undefined {
  turn.run.meter.charge(COST.visit);
  if (Array.isArray(value)) return value.map((entry) => evaluate(entry, turn, itemIndex) as Json);
  if (isObject(value)) {
    const filled = { ...value };
    for (const key of Object.keys(filled)) filled[key] = evaluate(filled[key], turn, itemIndex);
    return filled;
  }
  if (!isExpression(value)) return value;

  const template = templateOf(turn, value);
  const [first] = template;
  if (template.length === 1 && typeof first === 'object') return valueOf(first, turn, itemIndex, 'value');
  const textOf = (part: string | Script): string =>
    typeof part === 'string' ? part : ((valueOf(part, turn, itemIndex, 'text') ?? '') as string);
  return template.map(textOf).join('');
}

/** Fills in an expression that is meant to give JSON: there an object is written as JSON, and nothing as `undefined`. */
export function evaluateAsJson(value: `=${string}`, turn: Turn, itemIndex: number): string {
  const spelled = (part: string | Script): string =>
    typeof part === 'string' ? part : asText(valueOf(part, turn, itemIndex, 'json'));
  return templateOf(turn, value).map(spelled).join('');
}

/** As `evaluate`, but a Luxon date comes as its ISO text and its zone. */
export function evaluateAsDate(value: Json | undefined, turn: Turn, itemIndex: number): Json | undefined {
  const [only, ...others] = isExpression(value) ? templateOf(turn, value) : [];
  const isOneScript = typeof only === 'object' && others.length === 0;
  return isOneScript ? valueOf(only, turn, itemIndex, 'date') : evaluate(value, turn, itemIndex);
}

const templatesIn = fact<Workflow, Map<string, Template>>(() => new Map());

function templateOf({ run }: Turn, value: string): Template {
  const templates = templatesIn(run.workflow);
  if (!templates.has(value)) templates.set(value, parseTemplate(value.slice(1)));
  return templates.get(value)!;
}

function parseTemplate(text: string): Template {
  if (/\.\s*constructor/.test(text))
    throw new NodeError('n8n lets no expression hold ".constructor", not even in its text');
  const parts: (string | Script)[] = [];
  let done = 0;
  for (const { start, end } of segmentsOf(text)) {
    parts.push(text.slice(done, start - 2), expressionScript(text.slice(start, end)));
    done = end + 2;
  }
  return [...parts, text.slice(done)].filter((part) => part !== '');
}

/** Undefined where only the sandbox can tell. */
type Found = { readonly value?: Json } | undefined;

function valueOf(
  script: Script,
  turn: Turn,
  itemIndex: number,
  form: 'value' | 'text' | 'date' | 'json',
): Json | undefined {
  turn.run.meter.charge(COST.expression);
  const { terms, source } = compileExpression(script);
  const plain = terms && plainValueOf(terms, turn, itemIndex);
  const isReady = plain && (form !== 'text' || typeof plain.value === 'string');
  return turn.run.spend(isReady ? plain.value : turn.run.sandbox.evaluate(source, turn, itemIndex, form));
}

/** Texts are joined here. Any other sum is the sandbox's. */
function plainValueOf(terms: readonly (PlainPath | string)[], turn: Turn, itemIndex: number): Found {
  const valueOfTerm = (term: PlainPath | string): Found =>
    typeof term === 'string' ? { value: term } : follow(term, turn, itemIndex);
  if (terms.length === 1) return valueOfTerm(terms[0]!);
  let text = '';
  for (const term of terms) {
    const value = valueOfTerm(term)?.value;
    if (typeof value !== 'string') return undefined;
    text += value;
  }
  return { value: text };
}

/** Gives up, for the sandbox to take over, at anything but own data and n8n's own functions. */
function follow({ variable, steps }: PlainPath, turn: Turn, itemIndex: number): Found {
  const reads = readsFor(turn);
  const variables: Variables =
    variable === '$fromAI' ? { $fromAI: () => fromModel(reads) } : variablesFor(reads, itemIndex);
  if (!Object.hasOwn(variables, variable) || variable === '$node') return undefined;
  let value = variables[variable]!();
  let isData = variable === '$json' || variable === '$fromAI';
  for (const step of steps) {
    if (Array.isArray(step)) {
      if (typeof value !== 'function') return undefined;
      value = value(...step);
    } else {
      if (!isOwn(value, step)) return undefined;
      value = (value as Record<string, unknown>)[step];
      isData ||= step === 'json';
    }
  }
  return isData && typeof value !== 'function' ? { value: value as Json } : undefined;
}

function isOwn(value: unknown, key: string | number): boolean {
  if (key === 'item' && value instanceof NamedNode) return true;
  return typeof value === 'object' && value !== null && Object.hasOwn(value, key);
}
