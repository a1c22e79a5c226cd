import { isObject, type Json } from '../../common/json.ts';
import type { WorkflowNode } from '../../export/workflow.ts';
import { isExpression } from '../../script/segments.ts';
import { parameter } from '../catalog/parameters.ts';
import type { FieldPath } from '../description.ts';

const LONGEST_PATH = 16;

/** The keys that a field's name stands for: `a.b` and `a[0]` lead inside `a`, unless the node turns that off. */
export function fieldPath(node: WorkflowNode, name: Json | undefined = ''): FieldPath | undefined {
  const text = fixedText(name);
  if (text === undefined) return undefined;
  const { options } = node.parameters;
  const isLiteral =
    isObject(options) && (options.dotNotation === false || options.disableDotNotation === true);
  if (isLiteral || !/[.[]/.test(text)) return [text];
  const keys = text.split(/[.[\]]/, LONGEST_PATH).filter(Boolean);
  return keys.length > 0 ? keys.map((key) => key.replace(/^["']|["']$/g, '')) : undefined;
}

/** The paths in a setting such as `a, b.c`. Undefined where an expression gives them. */
export function fieldList(node: WorkflowNode, setting: string): FieldPath[] | undefined {
  const names = fixedText(parameter(node, setting) ?? '')?.split(',');
  return names?.map((name) => name.trim()).flatMap((name) => (name ? [fieldPath(node, name) ?? [name]] : []));
}

/** The text of a setting, in expression mode or not. Undefined where it is computed, or is no text. */
export function fixedText(setting: Json | undefined): string | undefined {
  if (typeof setting !== 'string') return undefined;
  return !isExpression(setting) ? setting : setting.includes('{{') ? undefined : setting.slice(1);
}

/** A count that is written out. Infinite where an expression decides. */
export function fixedCount(setting: Json): number {
  if (typeof setting === 'number') return Math.ceil(setting);
  const digits = typeof setting === 'string' ? /^(?:=?(\d+)|=\{\{\s*(\d+)\s*\}\})$/.exec(setting) : null;
  return Number(digits?.[1] ?? digits?.[2] ?? Infinity);
}
