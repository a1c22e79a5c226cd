// What a node's code does whatever arrives.
import { fact } from '../common/fact.ts';
import { mayReachOut } from '../script/interpreter/host.ts';
import { interpret } from '../script/interpreter/interpret.ts';
import type { Reach, Trace } from '../script/interpreter/trace.ts';
import { readPython } from '../script/python/python.ts';
import { syntaxOf, type Script } from '../script/script.ts';
import { constantOf, keyOf, walk } from '../script/tree.ts';
import { constant, openObject } from '../script/values/value.ts';
import { askedOfModel } from './decoding/model-requests.ts';

const ANY_ITEM = openObject([]);

/** The trace of a script on items of which nothing is known. */
export const traceAlone: (script: Script) => Trace = fact((script) =>
  interpret(script, { item: ANY_ITEM, itemOf: () => ANY_ITEM }),
);

/** The places where code can reach the network, the host or a model. Code that does not parse cannot run. */
export const reachesOf: (script: Script) => readonly Reach[] = fact((script) => {
  if (script.language !== 'python')
    return mayReachOut(script.text)
      ? traceAlone(script).reaches.filter(({ kind }) => kind !== 'expression')
      : [];
  return readPython(script).reaches.map(({ does, span, name, texts, times, isRetry }) => ({
    kind: 'request',
    does,
    span,
    given: [name.replaceAll('.', '/'), ...texts].map(constant),
    times,
    isRepeated: !!isRetry && times > 1,
  }));
});

/** The places where code asks a model: through one that n8n hands it, or by a request of its own. */
export const modelCallsIn: (script: Script) => readonly Reach[] = fact((script) => {
  const reaches = reachesOf(script);
  const requests = reaches.filter(({ kind }) => kind === 'request');
  return [
    ...reaches.filter(({ kind }) => kind === 'model'),
    ...(requests.length > 0 && speaksToModel(script, requests) ? requests : []),
  ];
});

/** An address or a body is often put together from parts, so every text and key of the code counts. */
function speaksToModel(script: Script, requests: readonly Reach[]): boolean {
  const texts = requests.flatMap(({ given }) =>
    given.flatMap(({ cases }) => cases.map((one) => String(one.constant))),
  );
  const keys = new Set(texts);
  const { tree } = syntaxOf(script);
  if (tree) {
    walk(tree, ({ tree: part }) => {
      if (part.type === 'Property') keys.add(String(keyOf(part)));
      const text = part.type === 'TemplateElement' ? part.value.raw : constantOf(part);
      if (typeof text === 'string' && text.includes('/')) texts.push(text);
    });
  }
  return ['', ...texts].some((address) => askedOfModel({ address, keys }));
}
