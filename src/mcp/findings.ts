// Lint's results, for a reader who edits the JSON.
import { getLocation } from 'jsonc-parser';
import type { JsonPath } from '../common/json.ts';
import { UserError } from '../common/user-error.ts';
import { readExport, type Export } from '../export/read.ts';
import type { Workflow } from '../export/workflow.ts';
import type { Finding } from '../lint/finding.ts';
import { adviceForJson } from '../lint/json-advice.ts';
import { lintExport, type LintOptions } from '../lint/lint.ts';
import type { Verdict } from '../lint/verdict.ts';
import { gravestFirst, routeText } from '../report/findings-text.ts';
import { verdictLines } from '../report/verdict-text.ts';
import { asExport } from './draft.ts';

export interface Checked {
  /** The draft, linked to the workflows that it calls. */
  readonly read: Export;
  readonly verdict: Verdict;
  /** Gravest first. */
  readonly findings: readonly Finding[];
}

/** A new reading, since the config and the workflows that it calls may have changed since the last. */
export function reread(draft: Workflow): Export {
  return readExport(asExport(draft).text);
}

export function check(read: Export, options: LintOptions): Checked {
  const { findings, verdicts, error } = lintExport(read, options);
  if (error) throw new UserError(`the draft cannot be checked: ${error}`);
  return { read, verdict: verdicts![0]!, findings: gravestFirst(findings) };
}

export function findingLines(findings: readonly Finding[], { text }: Export): string[] {
  const lineStarts = [0, ...[...text.matchAll(/\n/g)].map(({ index }) => index + 1)];
  return findings.map(({ severity, rule, message, route, fix, line, column }) => {
    const path = getLocation(text, lineStarts[line - 1]! + column).path.filter((key) => key !== '');
    const sentences = [
      `${severity}[${rule}]: ${message}`,
      path[2] === 'parameters' && path.length > 3 && `At: ${pathText(path.slice(2))}`,
      route && `Route: ${routeText(route)}`,
      `Fix: ${adviceForJson(fix)}`,
    ];
    return `${sentences.filter(Boolean).join('. ')}.`;
  });
}

function pathText(path: JsonPath): string {
  const steps = path.map((key) => (typeof key === 'number' ? `[${key}]` : `.${key}`));
  return steps.join('').slice(1);
}

/** The rules that the strict preset has for anything that reaches outside n8n or starts by itself. */
const OF_STRICT = new Set(['external-action', 'external-read', 'live-workflow']);

const ASK_FOR_TEAM =
  'The strict preset lets nothing reach outside n8n or start by itself. If the user wants that, ask them to start this server with --preset team, or to put { "preset": "team" } in flowlatch.config.json.';

export function verdictOf({ verdict }: Checked): string[] {
  const [answer, ...details] = verdictLines(verdict);
  const needsTeam =
    verdict.preset === 'strict' &&
    verdict.found.some(({ rule, severity }) => severity === 'error' && OF_STRICT.has(rule));
  return [`Verdict: ${answer}`, ...details, ...(needsTeam ? [ASK_FOR_TEAM] : [])];
}
