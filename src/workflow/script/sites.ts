import { parameter } from '../catalog/parameters.ts';
import { fact } from '../fact.ts';
import { forEachString, valueAt, type JsonPath } from '../json.ts';
import { BASE, LANGCHAIN, parameterPath, type WorkflowNode } from '../workflow.ts';
import { codeScript, expressionScript, type Script, type Span } from './script.ts';
import { isExpression, segmentsOf } from './segments.ts';

/** A script at its place in a node. */
export interface Site {
  readonly node: WorkflowNode;
  /** The keys of the string that holds it, from the node's parameters. */
  readonly keys: JsonPath;
  /** Where the user's source starts in that string. */
  readonly start: number;
  readonly script: Script;
}

/** A place in an export: a value, or some characters of a string. */
export interface Location {
  readonly path: JsonPath;
  readonly span?: Span;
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
export const codeOf: (node: WorkflowNode) => readonly Site[] = fact((node) =>
  (CODE_FIELDS.get(node.type) ?? []).flatMap((keys): Site[] => {
    const source = valueAt(node.parameters, keys);
    if (typeof source !== 'string' || parameter(node, keys[0] as string) === undefined) return [];
    const start = isExpression(source) ? 1 : 0;
    const script = codeScript(source.slice(start), keys[0] === 'pythonCode' ? 'python' : 'javascript');
    return [{ node, keys, start, script }];
  }),
);

/** Every `{{ }}` segment in the node's values that are in expression mode. */
export const expressionsOf: (node: WorkflowNode) => readonly Site[] = fact((node) => {
  const sites: Site[] = [];
  const codeFields = CODE_FIELDS.get(node.type);
  forEachString(node.parameters, (value, path) => {
    if (!isExpression(value) || codeFields?.some(([name]) => name === path[0])) return;
    const keys = [...path];
    for (const { start, end } of segmentsOf(value)) {
      sites.push({ node, keys, start, script: expressionScript(value.slice(start, end)) });
    }
  });
  return sites;
});
