import { BACK, chain, CONTINUE, ERROR_OUTPUT, flow, model, node, ONE, RETRY, set } from './nodes.ts';

const asking = (replies, nodes, options) => ({ workflow: flow(nodes, options), replies });
const inJsonMode = (reply, typeVersion = 1.7) =>
  asking(
    [reply],
    { Model: model({ responseFormat: 'json_object' }), A: chain('Give JSON', { typeVersion }) },
    ONE,
  );

export const CHAIN_CASES = {
  'a chain trims, and keeps the links': asking([' hello\n'], { A: chain(), B: BACK }),
  'a chain takes the chat input': asking(['x'], { A: node('chainLlm') }, { items: [{ chatInput: 'Hi' }] }),
  'a chain has no chat input': asking(['x'], { A: node('chainLlm') }, ONE),
  'a prompt comes to nothing': asking(['x'], { A: chain('={{ $json.no }}') }, ONE),
  ...Object.fromEntries(
    Object.entries({
      'in the extra body': { extraBody: '{ "response_format": { "type": "json_object" } }' },
      'by an expression': { responseFormat: "={{ 'json_' + 'object' }}" },
    }).map(([how, options]) => [
      `JSON mode is set ${how}`,
      asking(['{"a":1}'], { Model: model(options), A: chain('Give JSON') }, ONE),
    ]),
  ),
  'a chain over the Responses API': asking(['x'], { Model: model({}, 1.3), A: chain() }, ONE),
  'a whole batch is sent': asking([{ status: 401 }], { A: chain() }),
  'an older chain stops at once': asking([{ status: 401 }], { A: chain('x', { typeVersion: 1.6 }) }),
  'a server error is not repeated': asking([{ status: 500 }], { A: chain() }, ONE),
  'a rate limit is not repeated': asking([{ status: 429 }, 'x'], { A: chain() }, ONE),
  'a fallback model': asking(
    [{ status: 500 }, 'x'],
    { Spare: model(), A: chain('x', {}, { needsFallback: true }) },
    { routes: ['Start > A', 'Spare > 1:A'], ...ONE },
  ),
  'a disabled model': asking(['x'], { Model: { ...model(), disabled: true }, A: chain() }, ONE),
  'an empty reply': asking([''], { A: chain() }, ONE),
  'Retry On Fail': asking([{ status: 401 }, { status: 401 }, 'x'], { A: chain('x', RETRY) }, ONE),
  'Retry On Fail with an error output': asking(
    [{ status: 401 }],
    { A: chain('x', { ...RETRY, ...ERROR_OUTPUT, maxTries: 2 }) },
    ONE,
  ),
  'an error output loses the links': asking(['x'], { A: chain('x', ERROR_OUTPUT), B: BACK }),
  'a failed call in words': asking(
    [{ status: 401 }],
    { A: chain('x', CONTINUE), B: set({ said: '={{ $json.error }}' }) },
    ONE,
  ),
  'JSON mode': inJsonMode('{"a":1}'),
  'JSON mode with a fence': inJsonMode('Here:\n```json\n[1]\n```'),
  'JSON mode with prose': inJsonMode('Sure'),
  'JSON mode in an older chain': inJsonMode('{ "a": 1 }', 1.5),
};
