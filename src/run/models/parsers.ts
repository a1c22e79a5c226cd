// Turns a reply into data, as the output parsers and the nodes with a schema of their own do.
import { tryParse, type Json, type JsonObject } from '../../common/json.ts';
import { textOf } from '../model.ts';
import type { Turn } from '../state.ts';
import { attempt, NodeError } from '../stops.ts';
import type { ModelRequest } from '../types.ts';
import type { Work } from '../work.ts';
import { askAttached } from './chat.ts';
import { fitted } from './fit.ts';

export interface Parser {
  readonly format?: ModelRequest['format'];
  readonly parse: (text: string) => Json;
  /** The node whose model is asked, once, to mend a reply that does not fit. */
  readonly mender?: Turn;
}

const MISFIT = "Model output doesn't fit required format";

/** The message is n8n's, since workflows write it to rows. The cause tells the mending model what is wrong. */
export function checkedJson(turn: Turn, schema: JsonObject, text: string): Json {
  const json = turn.run.spend(tryParse(text));
  const result =
    json === undefined ? new NodeError('it is not JSON') : attempt(() => fitted(turn, schema, json)!);
  if (result instanceof NodeError) throw new NodeError(MISFIT, { cause: result.message });
  return result;
}

/** For a node with a schema of its own. It takes what is inside a Markdown fence, and forgives a line break in a string. */
export function ownParser(turn: Turn, schema: JsonObject, mends: boolean): Parser {
  return {
    format: { type: 'json', schema },
    mender: mends ? turn : undefined,
    parse(reply) {
      const text = reply.trim();
      const fence = text.startsWith('```') ? 0 : text.indexOf('```json');
      const end = text.indexOf('```', fence + 3);
      const inner = fence < 0 || end < 0 ? text : text.slice(fence + 3, end).replace(/^json/, '');
      return checkedJson(turn, schema, withEscapedBreaks(inner));
    },
  };
}

function withEscapedBreaks(text: string): string {
  let isInString = false;
  return text.replace(/\\.|["\n]/g, (mark) => {
    if (mark === '"') isInString = !isInString;
    return mark === '\n' && isInString ? '\\n' : mark;
  });
}

export function* parsed({ parse, mender, format }: Parser, reply: string): Work<Json> {
  const result = attempt(() => parse(reply));
  if (!(result instanceof NodeError)) return result;
  if (!mender) throw result;
  const prompt = `This reply was refused, because ${(result.cause as string | undefined) ?? result.message}. Write it again in the required format, with nothing around it.\n\n${reply}`;
  return parse(textOf(yield* askAttached(mender, { prompt, messages: [], format })));
}
