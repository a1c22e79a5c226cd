import { isDeepStrictEqual } from 'node:util';
import { isObject, type Json } from '../../common/json.ts';
import { referredName } from '../../export/placeholders.ts';
import { FORBIDDEN_NAMES } from '../../script/forbidden-names.ts';
import { plainRead } from '../../script/plain.ts';
import { isExpression, segmentsOf } from '../../script/segments.ts';
import { concat, contentOf, expr, expression, text, toParameter, type Expression } from '../expression.ts';
import { access, literal } from '../javascript.ts';
import { reference } from '../references.ts';
import { fieldOf, SAMPLED, type FieldType, type Shape } from '../shape.ts';
import { code, listed, named, reader, Source, spelt, templateText, woven } from './source.ts';

/** The items that a node's functions can read, as the compiler will see them. */
export interface Sight {
  readonly input: Shape | undefined;
  earlier(name: string): Shape | undefined;
}

export const BLIND: Sight = { input: undefined, earlier: () => undefined };

type Written = Expression<string>;

/**
 * A parameter's value in the DSL. An expression becomes paths and text only if they type-check as `wanted` and build
 * back to the same characters.
 */
export function valueOf(json: Json | undefined, sight: Sight, wanted?: FieldType): unknown {
  if (!isExpression(json)) return json;
  const source = json.slice(1);
  const typed = typedExpression(source, sight);
  const fits = typed && (!wanted || canBe(typed, wanted)) && toParameter(typed) === json;
  return fits ? typed : spelt(expr(source), code`${named('expr')}(${source})`);
}

/** Parameters of any depth, with a function of `item` and `$` at each value that reads them. */
export function parametersOf(json: Json | undefined, sight: Sight): unknown {
  if (Array.isArray(json)) return json.map((entry) => parametersOf(entry, sight));
  if (!isObject(json)) return isExpression(json) ? reader(valueOf(json, sight)) : json;
  const referred = typeof json.value === 'string' && referredName(json.value);
  if (referred && isDeepStrictEqual(json, reference(referred)))
    return code`${named('reference')}(${referred})`;
  return Object.fromEntries(
    Object.entries(json).map(([key, value]) => [
      key,
      parametersOf(value, isMethodName(key) && isExpression(value) ? BLIND : sight),
    ]),
  );
}

/** Under a key such as `link`, which is also a method of strings, the compiler may not know a function's parameters. */
function isMethodName(key: string): boolean {
  return (
    [String, Number, Array, Function].some(
      ({ prototype }) => typeof Object.getOwnPropertyDescriptor(prototype, key)?.value === 'function',
    ) || key in {}
  );
}

export function canBe(value: unknown, type: FieldType): boolean {
  const { shape } = contentOf(value);
  return shape === 'unknown' || (shape === 'date' ? 'string' : shape) === type;
}

function typedExpression(source: string, sight: Sight): Written | undefined {
  const segments = segmentsOf(source);
  const values = segments.map(({ start, end }) => segmentOf(source.slice(start, end).trim(), sight));
  if (values.length === 0 || !values.every((value) => value !== undefined)) return undefined;
  const strings = [...segments, { start: source.length + 2 }].map(({ start }, at) =>
    source.slice(at === 0 ? 0 : segments[at - 1]!.end + 2, start - 2),
  );
  if (strings.join('') === '' && values.length === 1) return values[0];
  const around = strings.map(
    (string, at) => `${at > 0 ? '}' : '`'}${templateText(string)}${at < values.length ? '${' : '`'}`,
  );
  return spelt(text(strings, ...values), code`${named('text')}${woven(around, values)}`);
}

function segmentOf(javaScript: string, sight: Sight): Written | undefined {
  const terms = javaScript.split(' + ');
  if (terms.length === 1) return pathOf(javaScript, sight);
  const values = terms.map((term) => /^'([^'\\]*)'$/.exec(term)?.[1] ?? pathOf(term, sight));
  if (!values.every((value) => value !== undefined && canBe(value, 'string'))) return undefined;
  const [first, ...rest] = values as (string | Written)[];
  return spelt(concat(first!, ...rest), code`${named('concat')}(${listed(values)})`);
}

/** Longer code is no path, and is not worth parsing. */
const LONGEST_PATH = 400;

/** A path refuses these keys, so an export that reads one keeps its expression as it is. */
function isPathKey(key: string): boolean {
  return key !== 'toJSON' && !FORBIDDEN_NAMES.has(key);
}

function pathOf(javaScript: string, sight: Sight): Written | undefined {
  const read = javaScript.length > LONGEST_PATH ? undefined : plainRead(javaScript);
  if (!read) return undefined;
  const node = read.reference.name;
  const keys = read.keys.map(({ key }) => key);
  if (!keys.every(isPathKey)) return undefined;
  if (node !== undefined && keys[0] === 'item' && keys[1] === 'json') return undefined;
  const item = node === undefined ? sight.input : sight.earlier(node);
  const shape = keys.reduce((outer, key) => outer && fieldOf(outer, key), item);
  // A build takes any field of such an item for text.
  if (typeof item === 'object' && item[SAMPLED] && shape !== 'string' && shape !== 'unknown')
    return undefined;
  const steps = keys.map(access).join('');
  const built = (node === undefined ? '$json' : `$(${literal(node)}).item.json`) + steps;
  if (!shape || built !== javaScript) return undefined;
  const root = node === undefined ? named('item') : code`${named('$')}(${node})`;
  return spelt(expression<string>([{ code: built }], shape), code`${root}${new Source(steps)}`);
}
