import { readSource, type ExportSource } from '../export/read.ts';
import type { Finding, LintResult } from './finding.ts';
import { lintExport, type LintOptions } from './lint.ts';

/** Lints one file. What it could not read is in `error`, and is an error among the findings too. */
export function lint(source: ExportSource, options: LintOptions = {}): LintResult {
  const result = lintExport(readSource(source), options);
  if (!result.error) return result;
  const { line, column } = result.errorPosition ?? { line: 1, column: 1 };
  // A test that looks only at the findings must not pass on a file that was never checked.
  const unread: Finding = {
    rule: 'unreadable-file',
    severity: 'error',
    message: `some or all of the file was not checked: ${result.error}`,
    fix: 'download the workflow from n8n again',
    node: null,
    line,
    column,
    endColumn: column,
    frame: { text: '', start: 0, end: 0 },
    mark: '',
  };
  return { ...result, findings: [...result.findings, unread] };
}
