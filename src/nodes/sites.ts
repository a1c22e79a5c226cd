import { fact } from '../common/fact.ts';
import { forEachString, valueAt, type JsonPath } from '../common/json.ts';
import type { Location, Span } from '../export/location.ts';
import { BASE, isStickyNote, LANGCHAIN, parameterPath, type WorkflowNode } from '../export/workflow.ts';
import { codeScript, expressionScript, type Script } from '../script/script.ts';
import { isExpression, segmentsOf } from '../script/segments.ts';
import { baseType, knownType } from './catalog/catalog.ts';
import { declarationAt, parameter } from './catalog/parameters.ts';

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

const CODE_FIELDS = new Map<string, JsonPath[]>([
  [`${BASE}code`, [['jsCode'], ['pythonCode']]],
  [`${BASE}function`, [['functionCode']]],
  [`${BASE}functionItem`, [['functionCode']]],
  [`${BASE}aiTransform`, [['jsCode']]],
  [`${BASE}sort`, [['code']]],
  [`${BASE}itemLists`, [['code']]],
  [`${LANGCHAIN}toolCode`, [['jsCode'], ['pythonCode']]],
  [
    `${LANGCHAIN}code`,
    [
      ['code', 'execute', 'code'],
      ['code', 'supplyData', 'code'],
    ],
  ],
]);

/** The code that a node runs. Code left over in another language is not among it. */
export const codeOf: (node: WorkflowNode) => readonly Site[] = fact((node) => {
  const sites = CODE_FIELDS.get(node.type)?.map((keys) => codeAt(node, keys));
  return sites?.filter((site) => site !== undefined) ?? NONE;
});

const NONE: readonly Site[] = [];

function codeAt(node: WorkflowNode, keys: JsonPath): Site | undefined {
  const source = valueAt(node.parameters, keys);
  if (typeof source !== 'string' || parameter(node, keys[0] as string) === undefined) return undefined;
  const start = isExpression(source) ? 1 : 0;
  return {
    node,
    keys,
    start,
    script: codeScript(source.slice(start), keys[0] === 'pythonCode' ? 'python' : 'javascript'),
  };
}

/** A setting with `{{` in it, whether n8n evaluates that or not. */
export interface BracedValue {
  readonly keys: JsonPath;
  readonly value: string;
  readonly isEvaluated: boolean;
}

/** The one pass over a node's strings that all rules about expressions share. Code and notes are not among them. */
export const bracedValuesOf: (node: WorkflowNode) => readonly BracedValue[] = fact((node) => {
  const values: BracedValue[] = [];
  if (isStickyNote(node)) return values;
  const codeFields = CODE_FIELDS.get(node.type);
  forEachString(node.parameters, (value, path) => {
    if (!value.includes('{{') || codeFields?.some(([name]) => name === path[0])) return;
    const keys = path.slice();
    values.push({ keys, value, isEvaluated: isExpression(value) || resolvesBraces(node, keys) });
  });
  return values;
});

const RESOLVING_EDITORS = new Set<unknown>(['sqlEditor', 'htmlEditor']);

/** Whether the node itself fills in the `{{ }}` of a field that is not in expression mode. */
function resolvesBraces(node: WorkflowNode, keys: JsonPath): boolean {
  const type = baseType(node);
  if (type === `${BASE}ldap`) return LDAP_FILTERS.has(keys[0]);
  if (type === `${BASE}postgres` && keys[1] === 'queryReplacement') return true;
  const declaration = declarationAt(node, keys);
  return !!declaration?.literal && RESOLVING_EDITORS.has(declaration.editor);
}

const LDAP_FILTERS = new Set<unknown>(['searchFor', 'customFilter', 'attribute', 'searchText']);

/** The `{{ }}` segments of one value, as they are or would be evaluated. */
export function sitesIn(node: WorkflowNode, { keys, value }: BracedValue): Site[] {
  return segmentsOf(value).map(({ start, end }) => ({
    node,
    keys,
    start,
    script: expressionScript(value.slice(start, end)),
  }));
}

/** Every `{{ }}` segment in the node's values that are in expression mode, or that resolve braces without it. */
export const expressionsOf: (node: WorkflowNode) => readonly Site[] = fact((node) => {
  const sites: Site[] = [];
  for (const braced of bracedValuesOf(node)) {
    if (braced.isEvaluated) for (const site of sitesIn(node, braced)) sites.push(site);
  }
  return sites;
});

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
