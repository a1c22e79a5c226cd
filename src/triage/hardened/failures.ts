import { literal } from '../../builder/javascript.ts';

/** A chain's error output has only a message, in n8n's words or the provider's. The first pattern that fits counts. */
const CAUSES = {
  auth_failed: /\b40[13]\b|authori[sz]|authenticat|forbidden|credential|api.?key/i,
  rate_limited: /\b4(?:02|29)\b|too many requests|rate.?limit|quota|payment/i,
  outage:
    /\b5\d\d\b|(?:able|failed) to process|unavailable|gateway|overloaded|connection|timed? ?out|offline|fetch failed/i,
};

/** In JSON mode, n8n fails the call when it cannot parse the reply. Its message has a position, and quotes the reply. */
const IN_JSON_MODE = { invalid_reply: /is not valid JSON|JSON at position|end of JSON input/, ...CAUSES };

/** The code of a node that turns a failed call into `reason_code`, `reason` and `attempt_count`. */
export function explainingFailure(givesJson = false): string {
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
