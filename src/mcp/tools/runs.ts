import { z } from 'zod';
import { maskOfSecretsIn } from '../../analysis/secrets/mask.ts';
import { masked } from '../../analysis/secrets/masked.ts';
import { UserError } from '../../common/user-error.ts';
import { writeWhole } from '../../project/files.ts';
import { plain } from '../../report/terminal.ts';
import { testText } from '../../report/test-text.ts';
import { runWorkflow } from '../../run/runner.ts';
import type { ModelRequest } from '../../run/types.ts';
import { optionsOf } from '../../scenario/play.ts';
import { summaryOf } from '../../scenario/report.ts';
import { scenarioSchema, setupSchema } from '../../scenario/schema.ts';
import { nodeNamed } from '../draft.ts';
import { runLines } from '../run-lines.ts';
import { playScenarios, scenariosBeside, withScenario } from '../scenarios.ts';
import type { Session } from '../session.ts';
import { tool, type Tool } from '../tool.ts';

const { scripted: _, input, replies, answers, ...setup } = setupSchema.shape;

function noReply({ node }: ModelRequest): never {
  throw new UserError(`"${node}" calls a model: give \`replies\``);
}

function savedPath({ home }: Session): string {
  if (home?.text === undefined)
    throw new UserError('scenarios go beside the workflow, so save the draft first');
  return home.path;
}

export const RUN_TOOLS: readonly Tool[] = [
  tool({
    name: 'run',
    description:
      'Run the draft offline, performing no action. Core and model nodes are computed, with your replies and with Data Tables in memory. App nodes, HTTP requests and people give your answers. It shows how the run ended, the route, what would be sent, and the rows.',
    input: {
      input: input.describe(
        "What the trigger puts out: an item or a list. A webhook's is { body, query, headers }, a chat's { chatInput, sessionId }, and a form's its fields.",
      ),
      replies: replies.describe(
        'One for each model call, the last repeating: text, { "json": {…} }, { "tool": "Node name", "input": {…} }, or { "status": 429 } for a failure. With an output parser the fields go under "output". A classifier takes { "json": { "<each category>": true or false } }, with "fallback" among them if it has an Other output.',
      ),
      answers: answers.describe(
        'By node name, a list with an answer for each call, the last repeating: an item, a list of items, or { "$error": "…" }. So one call that gives two items is [[{…}, {…}]]. For a request it is the body. A person answers { "data": { "approved": true } }.',
      ),
      ...setup,
      show: z.array(z.string()).optional().describe('Nodes whose items to show.'),
      full: z.boolean().optional().describe('Also each prompt and reply, and all calls and rows in full.'),
    },
    readOnly: true,
    async answer({ show, full, ...given }, session) {
      const [draft, ...called] = session.withCalled();
      for (const name of show ?? []) nodeNamed(draft!, name);
      const result = await runWorkflow(
        draft!,
        optionsOf(given, called, given.replies?.length ? undefined : noReply),
      );
      session.noteRun(given);
      // Before anything is cut short, since a part of a secret would not be recognised.
      const safe = masked(masked(result, session.mask), maskOfSecretsIn(given));
      return runLines(safe, draft!, given, { show, full }).join('\n');
    },
  }),
  tool({
    name: 'save_scenario',
    description:
      'Keep the last run as a test, in NAME.scenarios.yaml beside the saved workflow, with what you expect of it. It is refused unless it passes. An expected object needs only the fields that matter, and { "contains": "text" } can stand for a value.',
    input: {
      name: scenarioSchema.shape.name,
      expect: scenarioSchema.shape.expect.unwrap(),
      overwrite: z.boolean().default(false).describe('Replace a scenario of this name.'),
    },
    writesFile: true,
    async answer({ name, expect, overwrite }, session) {
      const exportPath = savedPath(session);
      const { lastRun, isUnsaved } = session.work;
      if (isUnsaved) throw new UserError('the draft has edits that its file lacks: save it first');
      if (!lastRun) throw new UserError('there is no run to keep: call run first');
      const scenario = { name, ...lastRun, expect };
      const all = session.withCalled();
      const written = JSON.stringify(scenario);
      if (maskOfSecretsIn(scenario)(session.mask(written)) !== written)
        throw new UserError('not saved, because the scenario holds a secret: use a plain made-up value');
      const file = await scenariosBeside(exportPath);
      const calledPaths = all.slice(1).flatMap((called) => session.fileOf(called) ?? []);
      const text = withScenario(file, { scenario, overwrite, exportPath, calledPaths });
      const report = await playScenarios({ path: file.path, text }, all, name);
      if (summaryOf(report).result !== 'passed')
        throw new UserError(`not saved, because it does not pass:\n${testText(report, plain)}`);
      writeWhole(file.path, text);
      return `It passes. Saved "${name}" in ${file.path}.`;
    },
  }),
  tool({
    name: 'test',
    description:
      'Run the saved scenarios on the draft as it is now, and list the nodes and branches that none reaches.',
    input: {},
    readOnly: true,
    async answer(_input, session) {
      const { path, text } = await scenariosBeside(savedPath(session));
      if (text === undefined) throw new UserError(`there is no ${path}: call run, and then save_scenario`);
      const report = await playScenarios({ path, text }, session.withCalled());
      return testText(masked(masked(report, session.mask), maskOfSecretsIn(text, report)), plain);
    },
  }),
];
