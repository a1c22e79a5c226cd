import type { Chain } from '../../builder/chain.ts';
import { text } from '../../builder/expression.ts';
import { literal } from '../../builder/javascript.ts';
import { is } from '../../builder/nodes/conditions.ts';
import type { SubNode } from '../../builder/settings.ts';
import { join } from '../../builder/starts.ts';

/** A chain's error output has only a message, in n8n's words or the provider's. The first pattern that fits counts. */
const CAUSES = {
  auth_failed:
    /\b40[13]\b|authori[sz]|authenticat|forbidden|credential|api.?key|security token|access.?denied/i,
  rate_limited:
    /\b4(?:02|29)\b|too many requests|rate.?limit|quota|payment|credit|billing|(?:usage|spend) limit|throttl/i,
  outage:
    /\b5\d\d\b|(?:able|failed) to process|unavailable|gateway|overloaded|connection|timed? ?out|offline|fetch failed/i,
};

/** In JSON mode, n8n fails the call when it cannot parse the reply. Its message has a position, and quotes the reply. */
const IN_JSON_MODE = { invalid_reply: /is not valid JSON|JSON at position|end of JSON input/, ...CAUSES };

/**
 * Providers that answer HTTP 400 when the account is at fault. Sources: Anthropic's page on API errors, Gemini's
 * troubleshooting guide and xAI's page on debugging errors.
 */
const ACCOUNT_FAULTS: Readonly<Record<string, { code: keyof typeof CAUSES; means: string }>> = {
  Anthropic: { code: 'rate_limited', means: 'the credit is used up or a spend limit is reached' },
  GoogleGemini: { code: 'auth_failed', means: 'the key is wrong, or the project needs billing' },
  XAiGrok: { code: 'auth_failed', means: 'the key is wrong' },
};

const BAD_REQUEST = '^(?:Bad request|400\\b)';
const EXPLAIN = 'Explain Failure';

/**
 * Adds `reason_code`, `reason` and `attempt_count` to a failed call. n8n drops the provider's words for a 400, so where
 * that can be the account's fault, a prompt without the item shows whether the item is to blame.
 */
export function explainFailure(failed: Chain, model: SubNode<'model'>): Chain {
  const explained = failed.code(EXPLAIN, explainingFailure(model.givesJson), { eachItem: true });
  const fault = ACCOUNT_FAULTS[model.provider ?? ''];
  if (!fault) return explained;
  const fork = explained.if('Bad Request?', (item) => is.string.regex(item.reason, BAD_REQUEST));
  const hint = `. A prompt without the item fails too. ${model.provider} answers so when ${fault.means}. If not, check the model's options`;
  const tested = fork
    .on('true')
    .llm('Test the Account', {
      model,
      prompt: (item) => text`Reply with the JSON {"attempt": ${item.attempt_count}}`,
      onError: 'continueRegularOutput',
    })
    .code(
      'Blame Item or Account',
      `const failure = $(${literal(EXPLAIN)}).item.json;
if (!/${BAD_REQUEST}/.test($json.error ?? '')) return { json: failure };
return { json: { ...failure, reason_code: ${literal(fault.code)}, reason: failure.reason + ${literal(hint)} } };`,
      { eachItem: true },
    );
  return join(tested, fork.on('false'));
}

function explainingFailure(givesJson = false): string {
  return `// Says why the model call failed, in a form that a table can be filtered by.
const CAUSES = [
${Object.entries(givesJson ? IN_JSON_MODE : CAUSES)
  .map(([code, pattern]) => `  [${literal(code)}, ${String(pattern)}],`)
  .join('\n')}
];

const reason = String($json.error?.message ?? $json.error);
const reason_code = CAUSES.find(([, pattern]) => pattern.test(reason))?.[0] ?? 'call_failed';
const attempt_count = ($json.attempt_count ?? 0) + 1;
return { json: { raw_attempt_1: '', ...$json, reason_code, reason, attempt_count } };`;
}
