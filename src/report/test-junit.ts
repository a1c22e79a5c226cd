import type { Outcome } from '../scenario/play.ts';
import { isAllowed, type FileReport, type TestReport } from '../scenario/report.ts';
import { JUNIT_END, JUNIT_START, testCase, testSuite } from './junit.ts';
import { tight as xml, type Html } from './markup/html.ts';
import { explanationLines } from './test-text.ts';

/** A suite for each scenario file, and a case for each scenario or example. */
export function testJunit({ files, stopped }: TestReport): string {
  const ending = stopped ? [refused('flowlatch test', 'runs to its end', stopped)] : [];
  return [JUNIT_START, ...files.map(suite), ...ending, JUNIT_END].join('');
}

function refused(path: string, name: string, message: string): string {
  return testSuite(path, [testCase(path, name, xml`<error message="${message}"/>`)], {
    failures: 0,
    errors: 1,
  });
}

function suite(file: FileReport): string {
  const { path, error, scenarios } = file;
  if (error) return refused(path, 'can be read', error);
  const cases = scenarios.map((outcome) => testCase(path, outcome.name, verdict(file, outcome)));
  return testSuite(path, cases, {
    failures: scenarios.filter((outcome) => outcome.status === 'failed' && !isAllowed(file, outcome)).length,
    errors: scenarios.filter(({ status }) => status === 'incomplete').length,
  });
}

function verdict(file: FileReport, outcome: Outcome): Html | undefined {
  if (outcome.status === 'passed') return undefined;
  const explanation = explanationLines(file.path, outcome).join('\n');
  if (outcome.obstacle) return xml`<error message="${outcome.obstacle.message}">${explanation}</error>`;
  if (isAllowed(file, outcome)) return xml`<system-out>${explanation}</system-out>`;
  return xml`<failure message="${outcome.failures[0]!.what}">${explanation}</failure>`;
}
