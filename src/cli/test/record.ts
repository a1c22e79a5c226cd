import { existsSync } from 'node:fs';
import { basename, dirname, relative, sep } from 'node:path';
import { maskFor, maskOfSecretsIn } from '../../analysis/secrets/mask.ts';
import { anyMask } from '../../analysis/secrets/masked.ts';
import { UserError } from '../../common/user-error.ts';
import { readWorkflow, writeWhole } from '../../project/files.ts';
import { yamlText } from '../../report/yaml.ts';

import { executionIn, recordingOf } from '../../run/replay.ts';
import { recorded } from '../../scenario/record.ts';
import { sheltered } from '../interrupts.ts';
import { print, tell } from '../output.ts';

const COMMENT = `Recorded from an execution, with secrets masked and stand-ins for the people's details that were found.
Read its free text and files for others before you share it.
\`expect\` is what happened. If that was wrong, change it to what should happen.`;

/** Writes the execution in a file as a scenario file. */
export async function record(
  path: string,
  { workflow, out }: { workflow?: string; out?: string },
): Promise<void> {
  if (out !== undefined && existsSync(out))
    throw new UserError(`${out} exists already: give --out a new file`);
  if (workflow !== undefined) await readWorkflow(workflow);
  else if (path === '-')
    throw new UserError('with an execution from stdin, name the export to test with --workflow');
  const { read } = await readWorkflow(path);
  const execution = executionIn(read, path);
  const mask = anyMask([maskFor(read), maskOfSecretsIn(recordingOf(execution))]);
  const name = path === '-' ? 'as recorded' : `as recorded in ${basename(path)}`;
  const { scenario, doubt, replaced, signs } = await recorded(name, execution, mask);

  const tested = relative(dirname(out ?? '.'), workflow ?? path).replaceAll(sep, '/');
  const text = yamlText({ workflow: tested, scenarios: [scenario] }, COMMENT);
  if (out === undefined) print(text);
  else await sheltered(() => writeWhole(out, text));
  if (out !== undefined) tell(`Created ${out}`);
  if (replaced.length > 0) tell(`Put stand-ins in the place of people's details: ${replaced.join(', ')}.`);
  for (const sign of signs)
    tell(`warning: there seems to be ${sign}: take it out before you commit the scenario`);
  if (doubt) tell(`warning: the scenario does not repeat the execution: ${doubt}`);
  if (workflow === undefined)
    tell(`It tests the copy of the workflow in ${path}. Point \`workflow\` at your export, to test that.`);
}
