import { UserError } from '../../workflow/user-error.ts';
import { LANGCHAIN } from '../../workflow/workflow.ts';
import { toParameter } from '../expression.ts';
import { read } from '../scope.ts';
import type { Versioned } from '../settings.ts';
import type { Definition } from '../step.ts';

export type LlmVersion = 1.4 | 1.5 | 1.6 | 1.7 | 1.8 | 1.9;

interface LlmOptions extends Versioned<LlmVersion> {
  readonly model?: unknown;
  readonly prompt: unknown;
  readonly system?: unknown;
  readonly onError?: unknown;
}

/** A chain that continues after an error gives `error` in place of `text`. */
export type Reply<OnError> = 'continueRegularOutput' extends OnError
  ? { text: string | undefined; error: string | undefined }
  : { text: string };

export function llmNode({ model, prompt, system, onError, version = 1.7 }: LlmOptions): Definition {
  return {
    type: `${LANGCHAIN}chainLlm`,
    version,
    options: ['prompt', 'system', 'version'],
    write(scope) {
      if (!model)
        throw new UserError("it has no model: add one, such as model: chatModel('OpenAi', 'gpt-4.1-mini')");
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
