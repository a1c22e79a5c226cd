import type { Reporter } from './findings-reporter.ts';
import { printableJson } from './terminal.ts';

/** Writes the entries of a JSON list as they come, one on a line. */
export function listWriter(): (entry: object) => string {
  let written = 0;
  return (entry) => `${written++ > 0 ? ',' : ''}\n${printableJson(entry)}`;
}

export function jsonReporter(): Reporter {
  return {
    start: '{"version":1,"files":[',
    file: listWriter(),
    end: ({ totals, notices }) =>
      `\n],"totals":${JSON.stringify(totals)},"notices":${printableJson(notices)}}\n`,
  };
}
