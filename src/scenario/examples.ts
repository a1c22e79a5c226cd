// A scenario with `examples` stands for one scenario for each row.
import {
  forEachString,
  isObject,
  own,
  tryParse,
  type Json,
  type JsonObject,
  type JsonPath,
} from '../common/json.ts';
import { textOf } from './pattern.ts';
import type { Scenario } from './schema.ts';
import { choices, type Mistake } from './source.ts';

export interface Example {
  /** Says which row it is, such as "tickets.csv:12". */
  readonly place: string;
  readonly cells: JsonObject;
}

/** A cell that says what is right. */
export interface Label {
  readonly column: string;
  /** Where it stands in `expect`. */
  readonly path: JsonPath;
}

export interface Filled {
  readonly scenario: Scenario;
  readonly labels: readonly Label[];
  readonly mistakes: readonly Mistake[];
}

const ANYWHERE = /<([^<>]+)>/g;
const WHOLE = /^<([^<>]+?)(?::(number|boolean|json))?>$/;

/** Without a label, any value is right. */
const ANY: Json = { not: { oneOf: [] } };

/** These take the cell itself, and no pattern. */
const OPERANDS = new Set<unknown>(['contains', 'matches', 'asText', 'equals']);

/** The names that some scenarios put in angle brackets. */
export function columnsIn(scenarios: readonly Scenario[]): string[] {
  const columns = new Set<string>();
  forEachString([...scenarios] as Json, (text) => {
    for (const [found] of text.matchAll(ANYWHERE)) columns.add(WHOLE.exec(found)![1]!);
  });
  return [...columns];
}

export function filledIn(template: Scenario, { place, cells }: Example): Filled {
  const labels: Label[] = [];
  const mistakes: Mistake[] = [];

  const cellFor = (column: string, type: string | undefined, path: JsonPath): Json => {
    const cell = own(cells, column);
    if (cell === undefined) {
      mistakes.push({
        path,
        message: `the examples have no column "${column}"${choices(column, Object.keys(cells))}`,
      });
      return null;
    }
    if (path[0] === 'expect' && cell === '') return takesText(path) ? '' : ANY;
    const value = type === undefined || typeof cell !== 'string' ? cell : typed(cell, type);
    if (value === undefined)
      mistakes.push({
        path,
        message: `"${column}" of ${place} is no ${type}: it is ${JSON.stringify(cell)}`,
      });
    if (path[0] !== 'expect') return value ?? null;
    labels.push({ column, path: path.slice(1) });
    return type === undefined && typeof cell === 'string' && !takesText(path)
      ? { asText: cell }
      : (value ?? null);
  };

  const path: (string | number)[] = [];
  const fillAt = (key: string | number, value: Json): Json => {
    path.push(key);
    const filled = fill(value);
    path.pop();
    return filled;
  };
  const fill = (value: Json): Json => {
    if (Array.isArray(value)) return value.map((entry, at) => fillAt(at, entry));
    if (isObject(value))
      return Object.fromEntries(Object.entries(value).map(([key, entry]) => [key, fillAt(key, entry!)]));
    if (typeof value !== 'string' || !value.includes('<')) return value;
    const [, column, type] = (path[0] !== 'name' && WHOLE.exec(value)) || [];
    if (column !== undefined) return cellFor(column, type, [...path]);
    // Other text in angle brackets is markup or an address.
    return value.replace(ANYWHERE, (text, name: string) =>
      Object.hasOwn(cells, name) ? textOf(cells[name]!) : text,
    );
  };

  const { examples: _, ...rest } = template;
  const scenario = fill(rest as Json) as Scenario;
  const name = scenario.name === template.name ? `${template.name} (${place})` : scenario.name;
  return { scenario: { ...scenario, name }, labels, mistakes };
}

function takesText(path: JsonPath): boolean {
  return OPERANDS.has(path.at(-1)) || (path.at(-2) === 'contains' && typeof path.at(-1) === 'number');
}

function typed(cell: string, type: string): Json | undefined {
  const value = tryParse(type === 'boolean' ? cell.toLowerCase() : cell);
  return type === 'json' || typeof value === type ? value : undefined;
}
