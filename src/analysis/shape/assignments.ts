import { fact } from '../../common/fact.ts';
import { isObject, objectsIn, valueAt, type Json, type JsonObject } from '../../common/json.ts';
import type { WorkflowNode } from '../../export/workflow.ts';
import { parameter } from '../../nodes/catalog/parameters.ts';
import { isExpression, segmentsOf } from '../../script/segments.ts';
import type { Field } from './fields.ts';

/** One field that an Edit Fields node sets. */
export interface Assignment {
  /** Undefined where an expression gives the name. */
  readonly path: readonly string[] | undefined;
  /** What n8n converts the value to. The older versions convert nothing. */
  readonly type: Field['type'];
  readonly value: Json | undefined;
}

/** The fields that an Edit Fields node of any version sets. Undefined where an expression gives the whole of its JSON. */
export const assignmentsOf: (node: WorkflowNode) => readonly Assignment[] | undefined = fact((node) => {
  const { parameters, version } = node;
  const entries = (...keys: string[]): JsonObject[] =>
    objectsIn(valueAt(parameters, keys)).map(([entry]) => entry);
  if (version < 3) {
    return ['boolean', 'number', 'string']
      .flatMap((type) => entries('values', type))
      .map(({ name = 'propertyName', value }) => ({ path: fieldPath(node, name), type: undefined, value }));
  }
  if (parameters.mode === 'raw') return jsonAssignments(node);
  if (version < 3.3) {
    return entries('fields', 'values').map((entry) => ({
      path: fieldPath(node, entry.name),
      type: undefined,
      value: entry[typeof entry.type === 'string' ? entry.type : 'stringValue'],
    }));
  }
  return entries('assignments', 'assignments').map(({ name, type, value }) => ({
    path: fieldPath(node, name),
    type: TYPES.find((known) => known === type),
    value,
  }));
});

/** A number is valid JSON both inside quotes and outside, so it can hold the place of an expression. */
const PLACE = /7357(\d{1,6})7357/g;

/** The top keys of JSON that is typed round its expressions, each with the text of its value. */
function jsonAssignments(node: WorkflowNode): Assignment[] | undefined {
  const { jsonOutput } = node.parameters;
  if (typeof jsonOutput !== 'string') return undefined;
  const segments = isExpression(jsonOutput) ? segmentsOf(jsonOutput) : [];
  const startOf = (at: number): number =>
    at > 0 ? segments[at - 1]!.end + 2 : Number(isExpression(jsonOutput));
  const parts = segments.map(({ start }, at) => `${jsonOutput.slice(startOf(at), start - 2)}7357${at}7357`);
  const restored = (text: string): string =>
    `=${text.replace(PLACE, (place, at: number) => (segments[at] ? `{{${jsonOutput.slice(segments[at].start, segments[at].end)}}}` : place))}`;
  const object = objectIn(parts.join('') + jsonOutput.slice(startOf(segments.length)));
  return (
    object &&
    Object.entries(object).map(([key, value]) => ({
      path: fieldPath(node, restored(key)),
      type: undefined,
      value: restored(JSON.stringify(value)),
    }))
  );
}

function objectIn(json: string): JsonObject | undefined {
  try {
    const value: unknown = JSON.parse(json);
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

const TYPES = ['string', 'number', 'boolean', 'array', 'object'] as const;

/** The keys that a field's name stands for: `a.b` and `a[0]` lead inside `a`, unless the node turns that off. */
export function fieldPath(node: WorkflowNode, name: Json | undefined = ''): string[] | undefined {
  if (typeof name !== 'string' || (isExpression(name) && name.includes('{{'))) return undefined;
  const text = isExpression(name) ? name.slice(1) : name;
  const { options } = node.parameters;
  const isLiteral =
    isObject(options) && (options.dotNotation === false || options.disableDotNotation === true);
  if (isLiteral || !/[.[]/.test(text)) return [text];
  const keys = text.split(/[.[\]]/, LONGEST_PATH).filter(Boolean);
  return keys.length > 0 ? keys.map((key) => key.replace(/^["']|["']$/g, '')) : undefined;
}

const LONGEST_PATH = 16;

/** The paths in a setting such as `a, b.c`. Undefined where an expression gives them. */
export function fieldList(node: WorkflowNode, setting: string): string[][] | undefined {
  const list = parameter(node, setting) ?? '';
  if (typeof list !== 'string' || list.includes('{{')) return undefined;
  const names = list.split(',').map((name) => name.trim());
  return names.filter(Boolean).map((name) => fieldPath(node, name) ?? [name]);
}

/** Which of its input's fields an Edit Fields node keeps. */
export function keptFields({ parameters, version }: WorkflowNode): 'all' | 'none' | 'selected' | 'except' {
  if (version < 3) return parameters.keepOnlySet === true ? 'none' : 'all';
  if (version >= 3.3 && !parameters.includeOtherFields) return 'none';
  const { include } = parameters;
  return include === 'none' || include === 'selected' || include === 'except' ? include : 'all';
}
