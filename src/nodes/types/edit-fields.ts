import { isObject, objectsIn, tryParse, valueAt, type Json, type JsonObject } from '../../common/json.ts';
import type { WorkflowNode } from '../../export/workflow.ts';
import { isExpression, segmentsOf } from '../../script/segments.ts';
import { core, UNKNOWN_OUTPUT } from '../decoding/decoder.ts';
import { fieldList, fieldPath } from '../decoding/field-paths.ts';
import type { Assignment, Edit } from '../description.ts';

export default core('set', (node) => {
  const keeps = keptFields(node);
  if (!keeps) return { output: UNKNOWN_OUTPUT };
  const output: Edit = {
    kind: 'edit',
    keeps,
    assignments: assignmentsOf(node),
    passThrough: passThrough(node, keeps),
  };
  return { output, files: keeps === 'none' && !node.parameters.options ? [] : 'same', uses: USES };
});

const USES = { jsonOutput: 'json' } as const;

/** Undefined where an expression gives the list. */
function keptFields(node: WorkflowNode): Edit['keeps'] | undefined {
  const { keepOnlySet, includeOtherFields, include } = node.parameters;
  if (node.version < 3) return keepOnlySet === true ? 'none' : 'all';
  if ((node.version >= 3.3 && !includeOtherFields) || include === 'none') return 'none';
  if (include !== 'selected' && include !== 'except') return 'all';
  const paths = fieldList(node, include === 'selected' ? 'includeFields' : 'excludeFields');
  return paths && (include === 'selected' ? { only: paths } : { except: paths });
}

/** `{{ $json }}`, or an object that spreads it. */
const WHOLE_ITEM = /^=\s*\{\{\s*(?:\$json\s*\}\}\s*$|\(?\{\s*\.\.\.\$json\s*[,}])/;

function passThrough(
  { version, parameters: { mode, jsonOutput } }: WorkflowNode,
  keeps: Edit['keeps'],
): Edit['passThrough'] {
  if (version >= 3 && mode === 'raw' && typeof jsonOutput === 'string' && WHOLE_ITEM.test(jsonOutput))
    return { key: 'jsonOutput', remedy: 'set Mode to Manual Mapping' };
  if (keeps === 'none' || (keeps !== 'all' && 'only' in keeps)) return undefined;
  if (version < 3) return { key: 'keepOnlySet', remedy: 'turn on Keep Only Set' };
  if (version < 3.3) return { key: 'include', remedy: 'set Include in Output to No Input Fields' };
  return { key: 'includeOtherFields', remedy: 'turn off Include Other Input Fields' };
}

const TYPES = ['string', 'number', 'boolean', 'array', 'object'] as const;

function assignmentsOf(node: WorkflowNode): Assignment[] {
  const { parameters, version } = node;
  const entries = (...keys: string[]): JsonObject[] =>
    objectsIn(valueAt(parameters, keys)).map(([entry]) => entry);
  const assignment = (name: Json | undefined, setting: Json | undefined, type?: Json): Assignment => ({
    path: fieldPath(node, name),
    from: { setting },
    type: TYPES.find((known) => known === type),
  });
  if (version < 3) {
    const all = ['boolean', 'number', 'string'].flatMap((type) => entries('values', type));
    return all.map(({ name = 'propertyName', value }) => assignment(name, value));
  }
  if (parameters.mode === 'raw')
    return jsonAssignments(node) ?? [{ path: [], from: { setting: parameters.jsonOutput } }];
  if (version < 3.3) return entries('fields', 'values').map((entry) => typedField(node, entry));
  return entries('assignments', 'assignments').map(({ name, type, value }) => assignment(name, value, type));
}

/** A field that keeps its value under the name of its type, as versions 3 to 3.2 write it. */
export function typedField(node: WorkflowNode, entry: JsonObject): Assignment {
  return {
    path: fieldPath(node, entry.name),
    from: { setting: entry[typeof entry.type === 'string' ? entry.type : 'stringValue'] },
  };
}

/** A number is valid JSON both inside quotes and outside, so one stands in for each expression during parsing. */
const PLACEHOLDER = /7357(\d{1,6})7357/g;

/** The top-level keys of JSON text that has expressions in it. Undefined where an expression gives the whole of it. */
function jsonAssignments(node: WorkflowNode): Assignment[] | undefined {
  const { jsonOutput } = node.parameters;
  if (typeof jsonOutput !== 'string') return undefined;
  const segments = isExpression(jsonOutput) ? segmentsOf(jsonOutput) : [];
  const startOf = (at: number): number =>
    at > 0 ? segments[at - 1]!.end + 2 : Number(isExpression(jsonOutput));
  const parts = segments.map(({ start }, at) => `${jsonOutput.slice(startOf(at), start - 2)}7357${at}7357`);
  const expressionAt = (placeholder: string, at: number): string => {
    const segment = segments[at];
    return segment ? `{{${jsonOutput.slice(segment.start, segment.end)}}}` : placeholder;
  };
  const restored = (text: string): string => `=${text.replace(PLACEHOLDER, expressionAt)}`;
  const object = tryParse(parts.join('') + jsonOutput.slice(startOf(segments.length)));
  if (!isObject(object)) return undefined;
  return Object.entries(object).map(([key, value]) => {
    const text = restored(JSON.stringify(value));
    if (!text.includes('{{')) return { path: fieldPath(node, restored(key)), from: { setting: value } };
    return {
      path: fieldPath(node, restored(key)),
      from: { setting: text },
      type: typeof value === 'object' ? 'object' : undefined,
    };
  });
}
