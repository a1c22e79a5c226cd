import { isError, type FileResult, type Finding } from '../lint/finding.ts';
import type { Reporter } from './findings-reporter.ts';
import { explanationText, faultText, verdictsText } from './findings-text.ts';
import { JUNIT_END, JUNIT_START, testCase, testSuite } from './junit.ts';
import { tight as xml, type Html } from './markup/html.ts';

/** A suite for each file and a case for each finding. As with the exit code, only an error fails. */
export function junitReporter(): Reporter {
  return {
    start: JUNIT_START,
    file: suite,
    end: () => JUNIT_END,
  };
}

function suite(file: FileResult): string {
  const { path, findings, error } = file;
  const cases = findings.map((finding) => findingCase(path, finding));
  if (error) cases.push(testCase(path, 'can be read', xml`<error message="${faultText(file)}"/>`));
  if (cases.length === 0) cases.push(testCase(path, 'has no findings'));
  const verdicts = verdictsText(file).join('');
  const counts = { failures: findings.filter(isError).length, errors: error ? 1 : 0 };
  return testSuite(path, cases, counts, verdicts);
}

function findingCase(path: string, finding: Finding): Html {
  const { rule, severity, message, node, line, column } = finding;
  const explanation = `${severity}: ${explanationText(finding)}`;
  const outcome = isError(finding)
    ? xml`<failure type="${rule}" message="${message}">${explanation}</failure>`
    : xml`<system-out>${explanation}</system-out>`;
  return testCase(path, `${rule}${node === null ? '' : ` in ${node}`} at ${line}:${column}`, outcome);
}
