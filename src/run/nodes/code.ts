import { fact } from '../../common/fact.ts';
import { isObject, type Json, type JsonObject } from '../../common/json.ts';
import { BASE, type WorkflowNode } from '../../export/workflow.ts';
import { codeScript } from '../../script/script.ts';
import { compileCode } from '../expression/compile.ts';
import type { Job } from '../sandbox/protocol.ts';
import { asText, settingsOf } from '../settings.ts';
import type { Execute, Executors, Item, Turn } from '../state.ts';
import { NodeError, Unsupported } from '../stops.ts';
import { eachItem, guarded } from './each-item.ts';

const scriptOf = fact((node: WorkflowNode) => codeScript(asText(settingsOf(node).jsCode), 'javascript'));

const code: Execute = (turn) => {
  const { mode, jsCode } = settingsOf(turn.node);
  if (!jsCode) throw new NodeError('the node has no code');
  return [mode === 'runOnceForEachItem' ? runForEachItem(turn) : runForAllItems(turn)];
};

function evaluate(turn: Turn, index: number, job: Job): Json | undefined {
  const { sandbox, spend } = turn.run;
  return spend(sandbox.evaluate(compileCode(scriptOf(turn.node)), turn, index, job));
}

function runForEachItem(turn: Turn): Item[] {
  refuseListMethods(scriptOf(turn.node).text);
  const items = eachItem(turn, (_, index) => {
    const result = evaluate(turn, index, 'eachItem');
    if (!result) return [];
    if (isObject(result) && result.binary) throw new Unsupported('binary data');
    const json = isObject(result) && 'json' in result ? result.json : result;
    return { json: json as JsonObject, pairedItem: { item: index } };
  });
  return items.map(checked);
}

/** n8n looks for these in the text, and passes over lines that start as comments. */
function refuseListMethods(text: string): void {
  const method = /\$input\.(first|last|all|itemMatching)/.exec(text)?.[1];
  const isUse = (line: string): boolean => line.includes(method!) && !/^\s*(?:\/\/|\/\*|\*)/.test(line);
  if (method && text.split('\n').some(isUse))
    throw new NodeError(`.${method}() cannot be used in the mode Run Once for Each Item`);
}

const ITEM_KEYS = new Set(['json', 'binary', 'pairedItem', 'error', 'index']);

function runForAllItems(turn: Turn): Item[] {
  const result = guarded(
    turn,
    () => evaluate(turn, 0, 'allItems'),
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
  return result.map((entry) => checked(keys.includes('json') ? entry : { json: entry }));
}

function checked(entry: JsonObject | Item): Item {
  const { json, pairedItem, binary, error } = entry as JsonObject;
  if (!isObject(json)) throw new NodeError("A 'json' property isn't an object");
  if (binary && Object.keys(binary).length > 0) throw new Unsupported('binary data');
  if (error !== undefined) throw new Unsupported('an item with an "error" beside its "json"');
  return { json, pairedItem: pairedItem as Item['pairedItem'] };
}

function isJavaScript(node: WorkflowNode): boolean {
  return (settingsOf(node).language ?? 'javaScript') === 'javaScript';
}

export default { [`${BASE}code`]: { execute: code, when: isJavaScript } } satisfies Executors;
