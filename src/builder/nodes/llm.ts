import { UserError } from '../../common/user-error.ts';
import { LANGCHAIN } from '../../export/workflow.ts';
import { toParameter } from '../expression.ts';
import { read } from '../scope.ts';
import type { Versioned } from '../settings.ts';
import type { Definition } from '../step.ts';

export const LLM_VERSIONS = [1.7, 1.4, 1.5, 1.6, 1.8, 1.9] as const;

interface LlmOptions extends Versioned<typeof LLM_VERSIONS> {
  readonly model?: unknown;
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
      return {
        parameters: { promptType: 'define', text, messages, batching: version >= 1.7 ? {} : undefined },
        shape: { text: 'string', ...(onError === 'continueRegularOutput' && { error: 'string' }) },
      };
    },
  };
}
