// The nodes that work out one field from their settings.
import { objectsIn, valueAt, type Json } from '../../common/json.ts';
import type { WorkflowNode } from '../../export/workflow.ts';
import { EMPTY_OBJECT } from '../../script/values/objects.ts';
import { parameter } from '../catalog/parameters.ts';
import { core, own } from '../decoding/decoder.ts';
import { fieldPath, fixedText } from '../decoding/field-paths.ts';
import type { Assignment, Description, Edit } from '../description.ts';

function addsField(
  node: WorkflowNode,
  name: Json | undefined,
  allSettings: 'text' | 'figure',
  keeps: Edit['keeps'] = 'all',
): Partial<Description> {
  return {
    output: { kind: 'edit', keeps, assignments: [{ path: fieldPath(node, name), from: { allSettings } }] },
  };
}

export default [
  ...core('markdown', (node) => addsField(node, parameter(node, 'destinationKey'), 'text')),
  ...core('crypto', (node) =>
    addsField(
      node,
      parameter(node, 'dataPropertyName'),
      parameter(node, 'action') === 'decrypt' ? 'text' : 'figure',
    ),
  ),
  ...core('dateTime', (node) => {
    if (node.version < 2) return addsField(node, parameter(node, 'dataPropertyName'), 'figure');
    const keeps = valueAt(node.parameters, ['options', 'includeInputFields']) ? 'all' : 'none';
    return addsField(node, parameter(node, 'outputFieldName'), 'figure', keeps);
  }),
  ...core('html', (node) =>
    parameter(node, 'operation') === 'generateHtmlTemplate'
      ? addsField(node, 'html', 'text', 'none')
      : extracted(node),
  ),
  ...core('convertToFile', () => ({ output: own(EMPTY_OBJECT) })),
  ...core('renameKeys', renameKeys),
  ...core('readWriteFile', ({ parameters }) =>
    /^[^*?[{]*$/.test(fixedText(parameters.fileSelector) ?? '*') ? { count: 'same' } : undefined,
  ),
  ...core('extractFromFile spreadsheetFile readPDF', (node) => ({
    uses: parameter(node, 'operation') === 'toFile' ? undefined : { binaryPropertyName: 'file' },
    count: ['csv', 'xls', 'xlsx', 'ods', 'fromFile'].includes(parameter(node, 'operation') as string)
      ? 'several'
      : 'same',
  })),
];

function extracted(node: WorkflowNode): Partial<Description> | undefined {
  const entries = objectsIn(valueAt(parameter(node, 'extractionValues'), ['values']));
  const assignments = entries.map(([{ key }]): Assignment => {
    const name = fixedText(key);
    return { path: name === undefined ? undefined : [name], from: { field: [], as: 'element' } };
  });
  return entries.length > 0 ? { output: { kind: 'edit', keeps: 'none', assignments } } : undefined;
}

function renameKeys(node: WorkflowNode): Partial<Description> | undefined {
  const renames = objectsIn(valueAt(node.parameters, ['keys', 'key'])).map(([{ currentKey, newKey }]) => ({
    field: fieldPath(node, currentKey),
    path: fieldPath(node, newKey),
  }));
  if (
    valueAt(node.parameters, ['additionalOptions', 'regexReplacement']) ||
    renames.some(({ field }) => !field)
  )
    return undefined;
  const assignments = renames.map(({ field, path }) => ({
    path,
    from: { field: field!, as: 'itself' as const },
  }));
  return {
    output: { kind: 'edit', keeps: { except: renames.map(({ field }) => field!) }, assignments },
    files: 'same',
  };
}
