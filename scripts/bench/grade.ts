import { readFileSync } from 'node:fs';
import type { JsonObject } from '../../src/common/json.ts';
import type { Submission } from '../../src/grade/result.ts';
import { LAB, type Inputs } from './inputs.ts';
import { flowlatch, ms, outputOf, printTable, timeSideBySide } from './measure.ts';
import { timeN8n } from './n8n.ts';

const STUDENTS = 300;

/** Our time is that of the whole process, with its reading, linting and judging, over the number of runs. */
export async function benchGrade(inputs: Inputs): Promise<void> {
  const job = flowlatch('grade', inputs.students(STUDENTS), '--format', 'json');
  const { submissions } = JSON.parse(outputOf(job)) as { submissions: Submission[] };
  const runs = submissions.reduce((sum, { effort }) => sum + effort.runs, 0);
  const ours = timeSideBySide(3, job)[0] / runs;
  const { fromOutside, ownClock } = await timeN8n(JSON.parse(readFileSync(LAB, 'utf8')) as JsonObject, [
    'It seems relevant.',
  ]);
  printTable(`A run inside grade, over ${runs} runs for ${STUDENTS} students`, [
    ['n8n, timed', 'n8n', 'flowlatch', 'Ratio'],
    [
      'From Execute until the rows are read',
      ms(fromOutside),
      ms(ours),
      `1/${Math.round(fromOutside / ours)}`,
    ],
    ["By the execution's own start and stop", ms(ownClock), ms(ours), `1/${Math.round(ownClock / ours)}`],
  ]);
}
