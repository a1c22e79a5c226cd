import { UserError } from '../../common/user-error.ts';
import { LANGCHAIN } from '../../export/workflow.ts';
import { toParameter } from '../expression.ts';
import { read } from '../scope.ts';
import type { Versioned } from '../settings.ts';
import { WHY_MISSING, type Fields } from '../shape.ts';
import type { Definition } from '../step.ts';

export const LLM_VERSIONS = [1.7, 1.4, 1.5, 1.6, 1.8, 1.9] as const;

/** The last version that puts a reply in `text` also when the model is in JSON mode. Later ones give its fields. */
export const TEXT_VERSION = 1.5;

const NO_TEXT = `The model is in JSON mode, so the chain gives the reply's own fields. Give llm() \`version: ${TEXT_VERSION}\` to have the reply in \`text\`, or read a field with js\`$json.name\``;

interface LlmOptions extends Versioned<typeof LLM_VERSIONS> {
  readonly model?: { readonly givesJson?: boolean };
  readonly prompt?: unknown;
  readonly system?: unknown;
  readonly onError?: unknown;
}

/** A chain that continues after an error gives `error` in place of `text`. */
export type Reply<OnError> = 'continueRegularOutput' extends OnError
  ? { text: string | undefined; error: string | undefined }
  : { text: string };

export function llmNode({
  model,
  prompt,
  system,
  onError,
  version = LLM_VERSIONS[0],
}: LlmOptions = {}): Definition {
  return {
    type: `${LANGCHAIN}chainLlm`,
    version,
    versions: LLM_VERSIONS,
    options: ['prompt', 'system'],
    write(scope) {
      if (!model)
        throw new UserError("it has no model: add one, such as model: chatModel('OpenAi', 'gpt-4.1-mini')");
      if (prompt === undefined) throw new UserError('it has no prompt');
      const text = toParameter(read(prompt, scope));
      const messages =
        system === undefined ? undefined : { messageValues: [{ message: toParameter(read(system, scope)) }] };
      const reply: Fields =
        model.givesJson && version > TEXT_VERSION ? { [WHY_MISSING]: NO_TEXT } : { text: 'string' };
      return {
        parameters: { promptType: 'define', text, messages, batching: version >= 1.7 ? {} : undefined },
        shape: { ...reply, ...(onError === 'continueRegularOutput' && { error: 'string' }) },
      };
    },
  };
}
