import type { JsonPath } from '../../common/json.ts';
import { activeSubNodes } from '../../export/graph.ts';
import { ai, core, RETURNED, UNKNOWN_OUTPUT } from '../decoding/decoder.ts';
import type { Code } from '../description.ts';

const javascript = (...keys: JsonPath): Code => ({ keys, language: 'javascript' });

const EITHER_LANGUAGE: readonly Code[] = [javascript('jsCode'), { keys: ['pythonCode'], language: 'python' }];

export default [
  ...core('code aiTransform', ({ parameters: { mode } }) => ({
    output: RETURNED,
    code: EITHER_LANGUAGE,
    runsCode: mode === 'runOnceForEachItem' ? 'for each' : 'once',
  })),
  ...core('function', () => ({ output: RETURNED, code: [javascript('functionCode')] })),
  ...core('functionItem', () => ({
    output: RETURNED,
    code: [{ ...javascript('functionCode'), itemIsFields: true }],
  })),
  ...ai('toolCode', () => ({ code: EITHER_LANGUAGE })),
  ...ai('code', (node) => ({
    output: UNKNOWN_OUTPUT,
    code: [javascript('code', 'execute', 'code'), javascript('code', 'supplyData', 'code')],
    takesEveryOutput: true,
    model:
      activeSubNodes(node, 'ai_languageModel').length > 0
        ? { gives: 'media', questions: 1, repeats: [] }
        : undefined,
  })),
];
