// The places in the source where an edit may belong, the least invasive first. Only a build tells which is right.
import { Node, type CallExpression, type SourceFile } from 'ts-morph';
import { isObject, valueAt, type Json, type JsonPath } from '../../../common/json.ts';
import type { Edit } from '../../../compare/edits.ts';
import { hunksBetween } from '../../../compare/hunks.ts';
import { referredName } from '../../../export/placeholders.ts';
import type { Workflow, WorkflowNode } from '../../../export/workflow.ts';
import { occurrencesIn } from '../../amend.ts';
import { named, toSource } from '../../import/source.ts';
import { BLIND, parametersOf, valueOf, type Sight } from '../../import/values.ts';
import { DEFAULT_SETTINGS } from '../../workflow.ts';
import { literalChanges } from './literals.ts';
import { appending, propertyOf, setting, unwrapped } from './objects.ts';
import { calleeOf, callsIn, callsMaking, importing, inserting, printed, type Splice } from './sources.ts';

/** The build refuses a field that the item lacks, and then the expression is written as it is. */
const SEEING: Sight = { input: 'unknown', earlier: () => 'unknown' };

export function literalsFor({ node, before, after }: Edit, trees: readonly SourceFile[]): Splice[][] {
  const calls =
    node === undefined
      ? callsIn(trees).filter((call) => calleeOf(call) === 'workflow')
      : callsMaking(node, trees);
  return literalChanges(
    before,
    after,
    trees,
    calls.flatMap((call) => call.getArguments()),
  );
}

/** Ways to write the new value into the call that makes the node, or the workflow. */
export async function* argumentsFor(
  edit: Edit,
  built: Workflow,
  trees: readonly SourceFile[],
): AsyncIterable<Splice[]> {
  const { node, path, after } = edit;
  if (node === undefined) return yield* workflowOptions(edit, trees);
  const values = spellingsOf(after);
  for (const call of callsMaking(node, trees)) {
    const objects = call.getArguments().filter((one) => Node.isObjectLiteralExpression(unwrapped(one)));
    const spellings = pathsFor(path, built.byName.get(node)!);
    const has = (object: Node, [key]: JsonPath): boolean => !!propertyOf(unwrapped(object) as never, key!);
    const places = spellings
      .flatMap((keys) => objects.map((object) => ({ object, keys })))
      .sort((a, b) => Number(has(b.object, b.keys)) - Number(has(a.object, a.keys)));
    for (const { object, keys } of places)
      for (const value of values) yield await setting(object, keys, value);
    for (const skipped of [0, 1]) yield await appending(call, skipped, spellings[0]!, values.at(-1));
    if (path[0] === 'parameters' && isObject(after) && after.__rl && call.getArguments()[1])
      yield await setting(call.getArguments()[1]!, [], after.value);
  }
}

function spellingsOf(value: Json | undefined): unknown[] {
  if (value === undefined) return [value];
  const all = [parametersOf(value, SEEING), valueOf(value, SEEING), parametersOf(value, BLIND)];
  return [...new Map(all.map((one) => [toSource(one).text, one])).values()];
}

/** As `node()` spells the parameter, and as the short forms do. */
function pathsFor(path: JsonPath, node: WorkflowNode): JsonPath[] {
  if (path[0] !== 'parameters') return [path];
  const [keys, key] = [path.slice(1), path.at(-1)!];
  const row = valueAt(node.json, [...path.slice(0, -1), 'name']);
  const short = { text: 'prompt', message: 'system', value: row }[key as string];
  return [
    keys,
    ...(typeof short === 'string' ? [[short]] : []),
    ...(keys.length > 1 ? [[key]] : []),
    ['untypedParameters', ...keys],
  ];
}

async function* workflowOptions(
  { path, after }: Edit,
  trees: readonly SourceFile[],
): AsyncIterable<Splice[]> {
  const [key, name] = path;
  const errorWorkflow =
    name === 'errorWorkflow' && (typeof after === 'string' ? referredName(after) : undefined);
  if (errorWorkflow !== false && (errorWorkflow || !after))
    yield await option(trees, ['errorWorkflow'], errorWorkflow);
  if (!workflowCall(trees)) return;
  if (key !== 'settings') return yield await option(trees, ['untypedKeys', ...path], after);
  if (hasOption(trees, 'settings')) yield await option(trees, path, after);
  else yield await option(trees, ['settings'], { ...DEFAULT_SETTINGS, [name!]: after });
}

function exportedBy([template]: readonly SourceFile[]): Node | undefined {
  return template!.getExportAssignment(() => true)?.getExpression();
}

function exportedCall(trees: readonly SourceFile[], name: string): CallExpression | undefined {
  const exported = exportedBy(trees);
  const call = exported && unwrapped(exported);
  return Node.isCallExpression(call) && calleeOf(call) === name ? call : undefined;
}

function workflowCall(trees: readonly SourceFile[]): CallExpression | undefined {
  return exportedCall(trees, 'workflow');
}

function optionsIn(trees: readonly SourceFile[]): Node | undefined {
  return workflowCall(trees)?.getArguments()[2] ?? exportedCall(trees, 'amend')?.getArguments()[1];
}

export function hasOption(trees: readonly SourceFile[], key: string): boolean {
  const given = optionsIn(trees);
  const options = given && unwrapped(given);
  return Node.isObjectLiteralExpression(options) && !!propertyOf(options, key);
}

/** Sets an option of `workflow()`. A workflow that is made in another way gets an `amend()` around it. */
export async function option(
  trees: readonly SourceFile[],
  path: JsonPath,
  value: unknown,
): Promise<Splice[]> {
  const [options, call, exported] = [optionsIn(trees), workflowCall(trees), exportedBy(trees)];
  if (options) return setting(options, path, value);
  if (call) return appending(call, 0, path, value);
  if (!exported || value === undefined) return [];
  const amendments = toSource(path.reduceRight((inner, key) => ({ [key]: inner }), value));
  return [
    inserting(exported, exported.getStart(), 'amend('),
    inserting(exported, exported.getEnd(), `, ${await printed(amendments, exported)})`),
    ...importing(exported.getSourceFile(), named('amend')),
  ];
}

/** For a text that the template does not write itself: the changed lines, as `amend()` takes them. */
export function wordingFor(
  { node, path, before, after }: Edit,
  built: Workflow,
  trees: readonly SourceFile[],
): [string, string][] {
  if (
    path[0] !== 'parameters' ||
    typeof before !== 'string' ||
    typeof after !== 'string' ||
    workflowCall(trees)
  )
    return [];
  const isUnique = (words: string): boolean =>
    words !== '' && occurrencesIn(built.byName.get(node!)!.json, words) === 1;
  const spans: { start: number; end: number; growth: number }[] = [];
  for (const hunk of hunksBetween(before, after)) {
    let { start, end } = hunk;
    const widen = (): void => {
      start = start > 1 ? before.lastIndexOf('\n', start - 2) + 1 : 0;
      end = (before + '\n').indexOf('\n', Math.min(end + 1, before.length));
    };
    start = before.slice(0, start).lastIndexOf('\n') + 1;
    end = (before + '\n').indexOf('\n', end);
    while (!isUnique(before.slice(start, end)) && (start > 0 || end < before.length)) widen();
    let growth = hunk.text.length - (hunk.end - hunk.start);
    while (spans.length > 0 && spans.at(-1)!.end >= start) {
      const earlier = spans.pop()!;
      [start, end, growth] = [
        Math.min(start, earlier.start),
        Math.max(end, earlier.end),
        growth + earlier.growth,
      ];
    }
    spans.push({ start, end, growth });
  }
  let shift = 0;
  return spans.map(({ start, end, growth }) => {
    const words = after.slice(start + shift, end + shift + growth);
    shift += growth;
    return [before.slice(start, end), words];
  });
}
