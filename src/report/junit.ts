import { tight as xml, type Html } from './html/html.ts';

export const JUNIT_START = '<?xml version="1.0" encoding="UTF-8"?>\n<testsuites name="flowlatch">\n';
export const JUNIT_END = '</testsuites>\n';

export function testSuite(
  name: string,
  cases: readonly Html[],
  { failures, errors }: { failures: number; errors: number },
): string {
  const counts = xml`tests="${cases.length}" failures="${failures}" errors="${errors}"`;
  // XML has no way to spell these two characters.
  return xml`<testsuite name="${name}" ${counts}>\n${cases}</testsuite>\n`.markup.replace(
    /[\uFFFE\uFFFF]/g,
    '\uFFFD',
  );
}

export function testCase(path: string, name: string, outcome?: Html): Html {
  return xml`<testcase classname="${path}" name="${name}" file="${path}">${outcome}</testcase>\n`;
}
