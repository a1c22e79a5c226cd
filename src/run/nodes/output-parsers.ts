// The output parsers that are attached to a chain or an agent.
import { isObject, valueAt, type Json } from '../../common/json.ts';
import { activeSubNodes } from '../../export/graph.ts';
import { LANGCHAIN } from '../../export/workflow.ts';
import { checkedJson, type Parser } from '../models/parsers.ts';
import { objectSchema, schemaOf } from '../models/schema.ts';
import { asText, setting } from '../settings.ts';
import type { Turn } from '../state.ts';
import { modelled, NodeError, Unsupported } from '../stops.ts';

export function attachedParser(turn: Turn, at: number): Parser | undefined {
  const [node] = activeSubNodes(turn.node, 'ai_outputParser');
  if (!node || setting(turn, 'hasOutputParser') === false) return undefined;
  return modelled(PARSERS, node.type, 'the output parser')({ ...turn, node }, at);
}

function structured(turn: Turn, at: number): Parser {
  const { version } = turn.node;
  if (version === 1) throw new Unsupported('version 1 of the Structured Output Parser');
  const schema = objectSchema({ output: schemaOf(turn, at, 1.3) }, version < 1.3 ? [] : ['output']);
  return {
    format: { type: 'json', schema },
    mender: setting(turn, 'autoFix', at) === true ? turn : undefined,
    parse(reply) {
      const result = checkedJson(turn, schema, unfenced(reply));
      const inner = valueAt(result, ['output']);
      return isOnlyOutput(inner) ? inner! : result;
    },
  };
}

export function isOnlyOutput(json: Json | undefined): boolean {
  return isObject(json) && Object.keys(json).join() === 'output';
}

/** Only a fence on lines of its own counts. */
function unfenced(reply: string): string {
  const lines = reply.split('\n');
  const start = lines.findIndex((line) => ['```', '```json'].includes(line.trim()));
  const end = lines.findIndex((line, at) => at > start && line.trim() === '```');
  return start < 0 || end < 0 ? reply : lines.slice(start + 1, end).join('\n');
}

function itemList(turn: Turn, at: number): Parser {
  const wanted = Number(setting(turn, 'options.numberOfItems', at) ?? 3);
  const separator = asText(setting(turn, 'options.separator', at) ?? '\n').replace(/^\\n$/, '\n');
  return {
    parse(reply) {
      const parts = reply
        .split(separator)
        .map((part) => part.trim())
        .filter(Boolean);
      if (parts.length < wanted) throw new NodeError(`the reply lists ${parts.length} items, not ${wanted}`);
      return wanted > 0 ? parts.slice(0, wanted) : parts;
    },
  };
}

function autofixing(turn: Turn, at: number): Parser {
  const inner = attachedParser(turn, at);
  if (!inner) throw new NodeError(`connect an output parser to "${turn.node.name}"`);
  return { ...inner, mender: turn };
}

const PARSERS = {
  [`${LANGCHAIN}outputParserStructured`]: structured,
  [`${LANGCHAIN}outputParserItemList`]: itemList,
  [`${LANGCHAIN}outputParserAutofixing`]: autofixing,
};
