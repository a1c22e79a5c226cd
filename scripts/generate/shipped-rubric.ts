// Reads the rubric that ships, so that `grade` needs no YAML reader for it and the page can hold it.
import { readFileSync, writeFileSync } from 'node:fs';
import { readRubric } from '../../src/grade/rubric/read.ts';

const path = 'rubrics/exit-check.yaml';
const { rubric } = await readRubric(path, readFileSync(path, 'utf8'), async () => []);
writeFileSync(
  'src/lesson/rubric.generated.ts',
  `export const EXIT_CHECK_JSON: string = ${JSON.stringify(JSON.stringify(rubric))};\n`,
);
