// The nodes that only steer items: loops, merges, pauses and ends.
import { toNumber, valueAt } from '../../common/json.ts';
import type { WorkflowNode } from '../../export/workflow.ts';
import { NOTHING, openObject } from '../../script/values/value.ts';
import { parameter } from '../catalog/parameters.ts';
import { core, own, PASSES_ON, SAME, UNKNOWN_OUTPUT } from '../decoding/decoder.ts';
import { fixedText } from '../decoding/field-paths.ts';
import { canTimeOut } from '../decoding/questions.ts';
import { taintsFrom } from '../decoding/sources.ts';
import type { Description } from '../description.ts';

export default [
  ...core('noOp timeSaved executionData', () => PASSES_ON),
  ...core('stopAndError', () => ({ output: own(NOTHING) })),
  ...core('splitInBatches', (node) => ({
    ...PASSES_ON,
    takesEveryOutput: true,
    batches: {
      output: node.version >= 3 ? 1 : 0,
      size: parameter(node, 'batchSize'),
      reset: valueAt(node.parameters, ['options', 'reset']),
    },
  })),
  ...core('merge', merge),
  ...core('wait', (node) => {
    const { resume } = node.parameters;
    if (resume !== 'form' && resume !== 'webhook') return PASSES_ON;
    const question = { resumesOnlyOnYes: false, canTimeOut: canTimeOut(node) };
    return { question, output: own(openObject(taintsFrom(node, 'answer'))), count: 'one' };
  }),
];

const KEEPS_UNPAIRED = new Set<unknown>(['append', 'combineBySql', 'keepEverything', 'keepNonMatches']);

function merge(node: WorkflowNode): Partial<Description> {
  const mode = parameter(node, 'mode');
  const { output, useDataOfInput = 1, options } = node.parameters;
  const pairs =
    ![mode, parameter(node, 'joinMode')].some((one) => KEEPS_UNPAIRED.has(one)) &&
    !valueAt(options, ['includeUnpaired']);
  const chooses = mode === 'chooseBranch' || mode === 'passThrough';
  const changesFields =
    mode === 'combineBySql' || mode === 'wait' || output === 'empty' || !!valueAt(options, ['clashHandling']);
  const chosenInput = output === 'input2' ? 1 : toNumber(useDataOfInput) - 1;
  const keptInput = chooses ? chosenInput : undefined;
  const joinMode = fixedText(parameter(node, 'joinMode'));
  // These pass on the one input that has items. Version 1 has other modes.
  const passesOne =
    joinMode?.startsWith('enrich') ||
    parameter(node, 'combinationMode') === 'mergeByPosition' ||
    (chooses && valueAt(node.workflow.json, ['settings', 'executionOrder']) === 'v0');
  const needsEveryInput = pairs && !passesOne && node.version >= 2 && (chooses || mode === 'combine');
  return {
    output: changesFields ? UNKNOWN_OUTPUT : SAME,
    files: 'same',
    merge: { pairs, needsEveryInput, matchesFields: !!joinMode, appends: mode === 'append', keptInput },
  };
}
