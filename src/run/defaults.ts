import { fact } from '../common/fact.ts';
import { isObject, valueAt, type Json, type JsonObject } from '../common/json.ts';
import type { Workflow, WorkflowNode } from '../export/workflow.ts';
import { defaultOf, type Parameter } from '../nodes/catalog/description.ts';
import { declarationIn, levelInside, topLevel, type Level } from '../nodes/catalog/parameters.ts';

/** A node's parameters as n8n runs them: with defaults filled in at every depth, and without what the editor hides. */
export const settingsOf: (node: WorkflowNode) => JsonObject = fact((node) => {
  const level = topLevel(node);
  return level ? fill(level) : node.parameters;
});

function fill(level: Level, onlyWritten = false): JsonObject {
  const filled: JsonObject = {};
  for (const name of level.named.keys()) {
    const written = valueAt(level.values, [name]);
    if (written === undefined && onlyWritten) continue;
    const declaration = declarationIn(level, name);
    if (declaration) filled[name] = fillOne(level, declaration, written);
  }
  return filled;
}

function fillOne(level: Level, declaration: Parameter, written: Json | undefined): Json {
  const value = written === undefined ? defaultOf(declaration) : written;
  if (!declaration.fields) return value;
  const inside = (values: Json): Json =>
    isObject(values) ? fill(levelInside(level, declaration, values), declaration.type !== 'group') : values;
  return Array.isArray(value) ? value.map(inside) : inside(value);
}

export const hasCombinedBinaryMode = ({ json }: Workflow): boolean =>
  valueAt(json, ['settings', 'binaryMode']) === 'combined';
