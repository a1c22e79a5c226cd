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

export function sarifReporter({ version, inRepository }: Surroundings): Reporter {
  const tool = { driver: { name: 'flowlatch', version, rules: RULES.map(toDescriptor) } };
  const write = listWriter();
  const failures: object[] = [];
  let room = MOST_RESULTS;
  return {
    start: `{"$schema":"${SCHEMA}","version":"2.1.0","runs":[{"tool":${JSON.stringify(tool)},"columnKind":"utf16CodeUnits","results":[`,
    file(file) {
      const uri = inRepository(file.path).split('/').map(encodeURIComponent).join('/');
      if (file.error) failures.push(toFailure(uri, file));
      const fitting = file.findings.slice(0, Math.max(0, room));
      room -= file.findings.length;
      return toResults(uri, fitting).map(write).join('');
    },
    end({ notices }) {
      if (room < 0)
        failures.push(notification('error', `Only ${MOST_RESULTS} findings fit: ${-room} are left out.`));
      const invocation = {
        executionSuccessful: failures.length === 0,
        toolExecutionNotifications: failures,
        toolConfigurationNotifications: notices.map((notice) => notification('warning', notice)),
      };
      return `\n],"invocations":[${printableJson(invocation)}]}]}\n`;
    },
  };
}

function toDescriptor({ id, summary, reason, severity }: Rule): object {
  return {
    id,
    shortDescription: { text: summary },
    fullDescription: { text: reason.split('\n\n')[0]!.replaceAll('\n', ' ') },
    help: { text: reason, markdown: reason },
    defaultConfiguration: { level: LEVELS[severity.strict] },
  };
}

function toResults(uri: string, findings: readonly Finding[]): object[] {
  const seen = new Map<string, number>();
  return findings.map((finding) => {
    const { rule, severity, line, column, endColumn } = finding;
    const identity = identityText(finding);
    const occurrence = (seen.get(identity) ?? 0) + 1;
    seen.set(identity, occurrence);
    return {
      ruleId: rule,
      level: LEVELS[severity],
      message: toMessage(explanationText(finding)),
      locations: [toLocation(uri, { startLine: line, startColumn: column, endLine: line, endColumn })],
      partialFingerprints: { 'flowlatch/v1': `${identity}:${occurrence}` },
    };
  });
}

function toFailure(uri: string, file: FileResult): object {
  const { line = 1, column = 1 } = file.errorPosition ?? {};
  const locations = [toLocation(uri, { startLine: line, startColumn: column })];
  return { ...notification('error', faultText(file)), locations };
}

function notification(level: string, text: string): object {
  return { level, message: toMessage(text) };
}

function toLocation(uri: string, region: object): object {
  return { physicalLocation: { artifactLocation: { uri }, region } };
}

/** In a SARIF message, square brackets make a link. */
function toMessage(text: string): object {
  return { text: text.replace(/[\\[\]]/g, '\\$&') };
}
