import { createHash } from 'node:crypto';
import { identityText } from '../lint/baseline.ts';
import type { FileResult, Finding } from '../lint/finding.ts';
import type { Rule, Severity } from '../lint/rule.ts';
import { RULES } from '../lint/rules/index.generated.ts';
import { listWriter } from './findings-json.ts';
import type { Reporter, Surroundings } from './findings-reporter.ts';
import { explanationText, faultText } from './findings-text.ts';
import { printableJson } from './terminal.ts';

const SCHEMA = 'https://json.schemastore.org/sarif-2.1.0.json';
const LEVELS: Record<Severity | 'off', string> = {
  error: 'error',
  warning: 'warning',
  info: 'note',
  off: 'none',
};

/** GitHub refuses a whole log that has more. */
const MOST_RESULTS = 25_000;

/** GitHub shows no notifications, so a file that was not checked is a result. */
const UNREADABLE = {
  id: 'unreadable-file',
  summary: 'A file that could not be checked.',
  reason:
    'Some or all of the file was not read, so it may hold anything. The message says why, and what to do.',
  severity: { strict: 'error', team: 'error' },
} as const;

export function sarifReporter({ version, inRepository }: Surroundings): Reporter {
  const tool = { driver: { name: 'flowlatch', version, rules: [...RULES, UNREADABLE].map(toDescriptor) } };
  const write = listWriter();
  // Warnings and notes wait until the end, so that they never take the room of an error.
  const waiting: Result[] = [];
  const verdicts: string[] = [];
  let errors = 0;
  let total = 0;
  return {
    start: `{"$schema":"${SCHEMA}","version":"2.1.0","runs":[{"tool":${JSON.stringify(tool)},"columnKind":"utf16CodeUnits","results":[`,
    file(file) {
      let text = '';
      const path = inRepository(file.path);
      for (const verdict of file.verdicts ?? []) verdicts.push(printableJson({ path, ...verdict }));
      for (const result of toResults(path, file)) {
        total++;
        if (result.level === 'error') text += errors++ < MOST_RESULTS ? write(result) : '';
        else if (waiting.length < MOST_RESULTS) waiting.push(result);
      }
      return text;
    },
    end({ notices }) {
      const rest = waiting.slice(0, Math.max(0, MOST_RESULTS - errors)).map(write);
      const overflow = `Only ${MOST_RESULTS} findings fit: ${total - MOST_RESULTS} are left out.`;
      const invocation = {
        // GitHub refuses a log that says false, and with it the findings of every other file.
        executionSuccessful: true,
        toolExecutionNotifications: total > MOST_RESULTS ? [notification('warning', overflow)] : [],
        toolConfigurationNotifications: notices.map((notice) => notification('warning', notice)),
      };
      return `${rest.join('')}\n],"invocations":[${printableJson(invocation)}],"properties":{"verdicts":[${verdicts.join(',\n')}]}}]}\n`;
    },
  };
}

function toDescriptor({ id, summary, reason, severity }: Pick<Rule, keyof typeof UNREADABLE>): object {
  const help = doubleBraces(reason);
  return {
    id,
    shortDescription: { text: doubleBraces(summary) },
    fullDescription: { text: help.split('\n\n')[0]!.replaceAll('\n', ' ') },
    help: { text: help, markdown: help },
    defaultConfiguration: { level: LEVELS[severity.strict] },
  };
}

type Result = { readonly level: string } & Record<string, unknown>;

function toResults(path: string, file: FileResult): Result[] {
  const uri = path.split('/').map(encodeURIComponent).join('/');
  const seen = new Map<string, number>();
  const toResult = (
    place: Pick<Finding, 'rule' | 'severity' | 'line' | 'column' | 'endColumn'>,
    text: string,
    identity: string,
  ): Result => {
    const { rule, severity, line, column, endColumn } = place;
    const hash = createHash('sha256').update(`${path}\n${identity}`).digest('hex').slice(0, 16);
    const occurrence = (seen.get(hash) ?? 0) + 1;
    seen.set(hash, occurrence);
    return {
      ruleId: rule,
      level: LEVELS[severity],
      message: toMessage(text),
      locations: [toLocation(uri, { startLine: line, startColumn: column, endLine: line, endColumn })],
      // The only key that GitHub reads. A hash of the line would not do: a whole export can be on one.
      partialFingerprints: { primaryLocationLineHash: `${hash}:${occurrence}` },
    };
  };
  const results = file.findings.map((one) => toResult(one, explanationText(one), identityText(one)));
  if (!file.error) return results;
  const { line = 1, column = 1 } = file.errorPosition ?? {};
  const place = { rule: UNREADABLE.id, severity: 'error', line, column, endColumn: column + 1 } as const;
  return [...results, toResult(place, faultText(file), UNREADABLE.id)];
}

function notification(level: string, text: string): object {
  return { level, message: toMessage(text) };
}

function toLocation(uri: string, region: object): object {
  return { physicalLocation: { artifactLocation: { uri }, region } };
}

/** In a SARIF message, square brackets make a link. */
function toMessage(text: string): object {
  return { text: doubleBraces(text).replace(/[\\[\]]/g, '\\$&') };
}

/** In SARIF's texts, a single brace belongs to a placeholder such as `{0}`. */
function doubleBraces(text: string): string {
  return text.replace(/[{}]/g, '$&$&');
}
