import { literal } from '../../builder/javascript.ts';

/** A chain's error output has only a message, in n8n's words or the provider's. The first pattern that fits counts. */
const CAUSES = {
  auth_failed: /\b40[13]\b|authori[sz]|authenticat|forbidden|credential|api.?key/i,
  rate_limited: /\b4(?:02|29)\b|too many requests|rate.?limit|quota|payment/i,
  outage:
    /\b5\d\d\b|(?:able|failed) to process|unavailable|gateway|overloaded|connection|timed? ?out|offline|fetch failed/i,
};

/** The code of a node that turns a failed call into `reason_code`, `reason` and `attempt_count`. */
export const EXPLAIN_FAILURE = `// Says why the model call failed, in a form that a table can be filtered by.
const CAUSES = [
${Object.entries(CAUSES)
  .map(([code, pattern]) => `  [${literal(code)}, ${String(pattern)}],`)
  .join('\n')}
];

const reason = String($json.error?.message ?? $json.error);
const reason_code = CAUSES.find(([, pattern]) => pattern.test(reason))?.[0] ?? 'call_failed';
const attempt_count = ($json.attempt_count ?? 0) + 1;
return { json: { raw_attempt_1: '', ...$json, reason_code, reason, attempt_count } };`;
