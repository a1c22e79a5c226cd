import { isError, type FileResult, type Finding } from '../lint/finding.ts';
import type { Reporter } from './findings-reporter.ts';
import { explanationText, faultText, verdictsText } from './findings-text.ts';
import { tight as xml, type Html } from './html/html.ts';

/** A suite for each file and a case for each finding. As with the exit code, only an error fails. */
export function junitReporter(): Reporter {
  return {
    start: '<?xml version="1.0" encoding="UTF-8"?>\n<testsuites name="flowlatch">\n',
    // XML has no way to spell these two characters.
    file: (file) => suite(file).markup.replace(/[\uFFFE\uFFFF]/g, '\uFFFD'),
    end: () => '</testsuites>\n',
  };
}

function suite(file: FileResult): Html {
  const { path, findings, error } = file;
  const cases = findings.map((finding) => findingCase(path, finding));
  if (error) cases.push(testCase(path, 'can be read', xml`<error message="${faultText(file)}"/>`));
  if (cases.length === 0) cases.push(testCase(path, 'has no findings'));
  const verdicts = verdictsText(file).join('');
  const counts = xml`tests="${cases.length}" failures="${findings.filter(isError).length}" errors="${error ? 1 : 0}"`;
  return xml`<testsuite name="${path}" ${counts}>\n${cases}${verdicts && xml`<system-out>${verdicts}</system-out>\n`}</testsuite>\n`;
}

function findingCase(path: string, finding: Finding): Html {
  const { rule, severity, message, node, line, column } = finding;
  const explanation = `${severity}: ${explanationText(finding)}`;
  const outcome = isError(finding)
    ? xml`<failure type="${rule}" message="${message}">${explanation}</failure>`
    : xml`<system-out>${explanation}</system-out>`;
  return testCase(path, `${rule}${node === null ? '' : ` in ${node}`} at ${line}:${column}`, outcome);
}

function testCase(path: string, name: string, outcome?: Html): Html {
  return xml`<testcase classname="${path}" name="${name}" file="${path}">${outcome}</testcase>\n`;
}
