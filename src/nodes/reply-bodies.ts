// Where each provider's API puts the model's words, by its API reference.
import { forEachString, isObject, valueAt, type Json, type JsonObject } from '../common/json.ts';

const BODIES: readonly (readonly [address: RegExp, body: (text: string) => JsonObject])[] = [
  [
    /\/chat\/completions/,
    (content) => ({
      choices: [{ index: 0, message: { role: 'assistant', content }, finish_reason: 'stop' }],
    }),
  ],
  [
    /\/responses\b/,
    (text) => ({
      output: [{ type: 'message', role: 'assistant', content: [{ type: 'output_text', text }] }],
    }),
  ],
  [
    /\/v1\/messages\b/,
    (text) => ({ role: 'assistant', content: [{ type: 'text', text }], stop_reason: 'end_turn' }),
  ],
  [
    /:generateContent/,
    (text) => ({ candidates: [{ content: { role: 'model', parts: [{ text }] }, finishReason: 'STOP' }] }),
  ],
  [/\/api\/chat\/?$/, (content) => ({ message: { role: 'assistant', content }, done: true })],
  [/\/api\/generate\b/, (response) => ({ response, done: true })],
];

/** What a request to this address gets back. For an address of no known form, the text is in every usual place. */
export function bodyWithReply(
  address: Json | undefined,
  text: string,
): { body: JsonObject; isSure: boolean } {
  const known = BODIES.find(([form]) => typeof address === 'string' && form.test(address));
  if (known) return { body: known[1](text), isSure: true };
  return {
    body: Object.assign({ text }, ...BODIES.map(([, body]) => body(text))) as JsonObject,
    isSure: false,
  };
}

const WORDS = /^(?:text|content|output|response|message)$/;

/** The model's words in an item that a model node or such a request gave. Parsed ones come back as JSON. */
export function replyIn(item: JsonObject): string {
  const found: string[] = [];
  forEachString(item, (text, path) => {
    if (WORDS.test(`${path.at(-1)}`)) found.push(text);
  });
  const parsed = valueAt(item, ['message', 'content']) ?? item.output;
  return found[0] ?? JSON.stringify(isObject(parsed) ? parsed : item);
}
