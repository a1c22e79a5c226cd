import { isError, type Finding, type LintResult } from './finding.ts';

const placeOf = ({ rule, line, column }: Finding): string => `${rule} ${line}:${column}`;

/**
 * Chooses between a file's results with and without the settings that are not trusted. Where those would hide an
 * error, only the errors that they add are kept, and each error that they would hide says how to opt in.
 */
export function keepingErrors<R extends LintResult>(withAll: R, withTrusted: R, advice: string): R {
  const errors = new Map(withAll.findings.filter(isError).map((finding) => [placeOf(finding), finding]));
  const hidden = new Set(withTrusted.findings.filter((one) => isError(one) && !errors.has(placeOf(one))));
  if (hidden.size === 0) return withAll;
  const findings = [
    ...withAll.findings.filter(isError),
    ...withTrusted.findings
      .filter((finding) => !errors.has(placeOf(finding)))
      .map((finding) => ({
        ...finding,
        fix: hidden.has(finding) ? `${finding.fix}. ${advice}` : finding.fix,
        // `--fix` leaves what any config accepts.
        fixable: undefined,
      })),
  ];
  findings.sort((a, b) => a.line - b.line || a.column - b.column);
  return { ...withTrusted, findings, overruled: hidden.size };
}
