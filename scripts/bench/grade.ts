import { readFileSync } from 'node:fs';
import type { JsonObject } from '../../src/common/json.ts';
import type { Submission } from '../../src/grade/result.ts';
import { N8n } from '../n8n/client.ts';
import { startN8n } from '../n8n/server.ts';
import { LAB, type Inputs } from './inputs.ts';
import { flowlatch, median, ms, outputOf, printTable, timeSideBySide } from './measure.ts';

const STUDENTS = 300;
const N8N_RUNS = 21;

/** Our time is that of the whole process, with its reading, linting and judging, over the number of runs. */
export async function benchGrade(inputs: Inputs): Promise<void> {
  const job = flowlatch('grade', inputs.students(STUDENTS), '--format', 'json');
  const { submissions } = JSON.parse(outputOf(job)) as { submissions: Submission[] };
  const runs = submissions.reduce((sum, { effort }) => sum + effort.runs, 0);
  const ours = timeSideBySide(3, job)[0] / runs;
  const { fromOutside, ownClock } = await timeN8n();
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

async function timeN8n(): Promise<{ fromOutside: number; ownClock: number }> {
  const server = await startN8n();
  try {
    const n8n = await N8n.connect(server);
    await n8n.setTables();
    const id = await n8n.load(JSON.parse(readFileSync(LAB, 'utf8')) as JsonObject);
    const [outside, own]: [number[], number[]] = [[], []];
    for (let run = 0; run < N8N_RUNS; run++) {
      const start = performance.now();
      const { execution } = await n8n.execute(id, { replies: ['It seems relevant.'] });
      outside.push(performance.now() - start);
      own.push(Date.parse(execution.stoppedAt as string) - Date.parse(execution.startedAt as string));
    }
    await n8n.close();
    return { fromOutside: median(outside), ownClock: median(own) };
  } finally {
    await server.stop();
  }
}
