import { fact } from '../common/fact.ts';
import { forEachString, valueAt, type JsonPath } from '../common/json.ts';
import type { Location, Span } from '../export/location.ts';
import { isStickyNote, parameterPath, type WorkflowNode } from '../export/workflow.ts';
import { codeScript, expressionScript, type Script } from '../script/script.ts';
import { isExpression, segmentsOf } from '../script/segments.ts';
import { knownType } from './catalog/catalog.ts';
import { declarationAt, parameter } from './catalog/parameters.ts';
import { describe } from './describe.ts';
import type { Code } from './description.ts';

/** A script at its place in a node. */
export interface Site {
  readonly node: WorkflowNode;
  /** The keys of the string that holds it, from the node's parameters. */
  readonly keys: JsonPath;
  /** Where the user's source starts in that string. */
  readonly start: number;
  readonly script: Script;
}

/** Turns a span of the script's text into a place in the export. */
export function locationOf({ node, keys, start, script }: Site, span: Span): Location {
  const shift = (at: number): number => start + Math.max(0, at - script.lead);
  return { path: parameterPath(node, ...keys), span: { start: shift(span.start), end: shift(span.end) } };
}

/** The code that a node runs. Code left over in another language is not among it. */
export const codeOf: (node: WorkflowNode) => readonly Site[] = fact((node) => {
  const sites = describe(node).code?.map((code) => codeAt(node, code));
  return sites?.filter((site) => site !== undefined) ?? NONE;
});

const NONE: readonly Site[] = [];

function codeAt(node: WorkflowNode, { keys, language, itemIsFields }: Code): Site | undefined {
  const source = valueAt(node.parameters, keys);
  if (typeof source !== 'string' || parameter(node, keys[0] as string) === undefined) return undefined;
  const start = isExpression(source) ? 1 : 0;
  return {
    node,
    keys,
    start,
    script: codeScript(source.slice(start), language, itemIsFields),
  };
}

/** A setting with `{{` in it, whether n8n evaluates that or not. */
export interface BracedValue {
  readonly keys: JsonPath;
  readonly value: string;
  readonly isEvaluated: boolean;
  /** Its `{{ }}` segments, if they are evaluated. */
  readonly sites: readonly Site[];
}

/** The one pass over a node's strings that all rules about expressions share. Code and notes are not among them. */
export const bracedValuesOf: (node: WorkflowNode) => readonly BracedValue[] = fact((node) => {
  const values: BracedValue[] = [];
  if (isStickyNote(node)) return values;
  const { code } = describe(node);
  forEachString(node.parameters, (value, path) => {
    if (!value.includes('{{') || code?.some(({ keys }) => keys[0] === path[0])) return;
    const keys = path.slice();
    const isEvaluated = isExpression(value) || resolvesBraces(node, keys);
    values.push({ keys, value, isEvaluated, sites: isEvaluated ? sitesIn(node, { keys, value }) : NONE });
  });
  return values;
});

const RESOLVING_EDITORS = new Set<unknown>(['sqlEditor', 'htmlEditor']);

/** Whether the node itself fills in the `{{ }}` of a field that is not in expression mode. */
function resolvesBraces(node: WorkflowNode, keys: JsonPath): boolean {
  if (describe(node).fillsBraces?.some((name) => keys.includes(name))) return true;
  const declaration = declarationAt(node, keys);
  return !!declaration?.literal && RESOLVING_EDITORS.has(declaration.editor);
}

/** The `{{ }}` segments of one value, as they are or would be evaluated. */
export function sitesIn(node: WorkflowNode, { keys, value }: Pick<BracedValue, 'keys' | 'value'>): Site[] {
  return segmentsOf(value).map(({ start, end }) => ({
    node,
    keys,
    start,
    script: expressionScript(value.slice(start, end)),
  }));
}

/** Every `{{ }}` segment in the node's values that are in expression mode, or that resolve braces without it. */
export const expressionsOf: (node: WorkflowNode) => readonly Site[] = fact((node) =>
  bracedValuesOf(node).flatMap(({ sites }) => sites),
);

/** The node's expressions, and then its code. */
export function scriptsOf(node: WorkflowNode): readonly Site[] {
  const code = codeOf(node);
  return code.length > 0 ? expressionsOf(node).concat(code) : expressionsOf(node);
}

/**
 * Whether n8n gets as far as this script. It drops a setting that the editor hides, and never evaluates some.
 * This is slow, so ask it about a script that is to be reported.
 */
export function isInUse({ node, keys, script }: Site): boolean {
  if (script.language !== 'expression' || !knownType(node)) return true;
  const declaration = declarationAt(node, keys);
  if (!declaration) return false;
  const isText =
    declaration.type === undefined || declaration.type === 'options' || declaration.type === 'json';
  return !(declaration.literal && isText) || resolvesBraces(node, keys);
}
