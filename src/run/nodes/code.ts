import { fact } from '../../common/fact.ts';
import { isObject, type Json, type JsonObject } from '../../common/json.ts';
import { BASE, type Workflow, type WorkflowNode } from '../../export/workflow.ts';
import { codeScript, type Script } from '../../script/script.ts';
import { listMethodIn } from '../../script/soundness.ts';
import { compileCode } from '../expression/compile.ts';
import type { Job } from '../sandbox/protocol.ts';
import { asText, settingsOf } from '../settings.ts';
import type { Execute, Executors, Item, Turn } from '../state.ts';
import { NodeError, Unsupported } from '../stops.ts';
import { eachItem, guarded } from './each-item.ts';

const scriptsIn = fact<Workflow, Map<string, Script>>(() => new Map());

const sourceOf = ({ node }: Turn): string => asText(settingsOf(node).jsCode);

const code: Execute = (turn) => {
  const { mode, jsCode } = settingsOf(turn.node);
  if (!jsCode) throw new NodeError('the node has no code');
  return [mode === 'runOnceForEachItem' ? runForEachItem(turn) : runForAllItems(turn)];
};

/** What a piece of the workflow's JavaScript returns. */
export function runScript(turn: Turn, source: string, index: number, job: Job): Json | undefined {
  const { sandbox, spend, workflow } = turn.run;
  const scripts = scriptsIn(workflow);
  if (!scripts.has(source)) scripts.set(source, codeScript(source, 'javascript'));
  return spend(sandbox.evaluate(compileCode(scripts.get(source)!), turn, index, job));
}

function runForEachItem(turn: Turn): Item[] {
  const refused = listMethodIn(codeScript(sourceOf(turn), 'javascript'));
  if (refused) throw new NodeError(refused.message);
  const items = eachItem(turn, (_, index) => {
    const result = runScript(turn, sourceOf(turn), index, 'eachItem');
    if (!result) return [];
    const isItem = isObject(result) && ('json' in result || 'binary' in result);
    const { json = {}, binary } = isItem ? result : { json: result };
    return { json, binary: binary || undefined, pairedItem: { item: index } } as Item;
  });
  return items.map(checked);
}

const ITEM_KEYS = new Set(['json', 'binary', 'pairedItem', 'error', 'index']);

function runForAllItems(turn: Turn): Item[] {
  const result = guarded(
    turn,
    () => runScript(turn, sourceOf(turn), 0, 'allItems'),
    ({ message }) => [{ json: { error: message } }],
  );
  if (result === null) return [];
  if (isObject(result)) return [checked(result.json ? result : { json: result })];
  if (!Array.isArray(result) || !result.every(isObject))
    throw new NodeError("Code doesn't return items properly: return a list of objects, one for each item");

  const keys = result.flatMap((entry) => Object.keys(entry));
  const stranger = keys.find((key) => !ITEM_KEYS.has(key));
  if (stranger !== undefined && keys.some((key) => ITEM_KEYS.has(key)))
    throw new NodeError(
      `an item has "${stranger}" beside a key that n8n reserves: put the item's fields under "json"`,
    );
  if (keys.includes('json')) return result.map(checked);
  if (keys.includes('binary')) return result.map(({ binary, ...json }) => checked({ json, binary }));
  return result.map((json) => checked({ json }));
}

export function checked(entry: JsonObject | Item): Item {
  const { json, pairedItem, binary, error } = entry as JsonObject;
  if (!isObject(json)) throw new NodeError("A 'json' property isn't an object");
  if (binary !== undefined && !isObject(binary)) throw new NodeError("A 'binary' property isn't an object");
  if (error !== undefined) throw new Unsupported('an item with an "error" beside its "json"');
  const files = binary && Object.fromEntries(Object.entries(binary).filter(([, file]) => isObject(file)));
  return { json, binary: files, pairedItem } as Item;
}

function isJavaScript(node: WorkflowNode): boolean {
  return (settingsOf(node).language ?? 'javaScript') === 'javaScript';
}

export default {
  [`${BASE}aiTransform`]: code,
  [`${BASE}code`]: { execute: code, when: isJavaScript },
} satisfies Executors;
