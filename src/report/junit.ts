import { tight as xml, type Html } from './markup/html.ts';

export const JUNIT_START = '<?xml version="1.0" encoding="UTF-8"?>\n<testsuites name="flowlatch">\n';
export const JUNIT_END = '</testsuites>\n';

export function testSuite(
  name: string,
  cases: readonly Html[],
  { failures, errors }: { failures: number; errors: number },
  output = '',
): string {
  const counts = xml`tests="${cases.length}" failures="${failures}" errors="${errors}"`;
  const said = output && xml`<system-out>${output}</system-out>\n`;
  // XML has no way to spell these two characters.
  return xml`<testsuite name="${name}" ${counts}>\n${cases}${said}</testsuite>\n`.markup.replace(
    /[\uFFFE\uFFFF]/g,
    '\uFFFD',
  );
}

export function testCase(path: string, name: string, outcome?: Html): Html {
  return xml`<testcase classname="${path}" name="${name}" file="${path}">${outcome}</testcase>\n`;
}
