import type { FileResult, Finding } from '../lint/finding.ts';
import type { Severity } from '../lint/rule.ts';
import type { Reporter, Surroundings } from './findings-reporter.ts';
import { explanationText, faultText, verdictsText } from './findings-text.ts';
import { printable } from './terminal.ts';

const COMMANDS: Record<Severity, string> = { error: 'error', warning: 'warning', info: 'notice' };

/** Workflow commands, which GitHub Actions shows as annotations on the lines of a pull request. */
export function githubReporter({ inRepository }: Surroundings): Reporter {
  return {
    start: '',
    file(result) {
      const file = inRepository(result.path);
      return [
        ...result.findings.map((finding) => findingCommand(file, finding)),
        faultCommand(file, result),
        ...verdictsText(result).map((text) => command('notice', { file, title: 'Verdict' }, text.trimEnd())),
      ].join('');
    },
    end: ({ notices }) =>
      notices.map((notice) => command('warning', { title: 'flowlatch' }, printable(notice))).join(''),
  };
}

function findingCommand(file: string, finding: Finding): string {
  const { rule, severity, line, column, endColumn } = finding;
  const properties = { file, line, col: column, endColumn, title: rule };
  return command(COMMANDS[severity], properties, explanationText(finding));
}

function faultCommand(file: string, result: FileResult): string {
  if (!result.error) return '';
  return command(
    'error',
    { file, line: result.errorPosition?.line ?? 1, title: 'flowlatch' },
    faultText(result),
  );
}

/** A line break in a node's name or a file's would otherwise start a command of the export's choosing. */
function command(name: string, properties: Record<string, string | number>, message: string): string {
  const pairs = Object.entries(properties).map(
    ([key, value]) => `${key}=${printable(`${value}`).replace(/[%:,]/g, encodeURIComponent)}`,
  );
  return `::${name} ${pairs.join(',')}::${message.replace(/[%\n]/g, encodeURIComponent)}\n`;
}
