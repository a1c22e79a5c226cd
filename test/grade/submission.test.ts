import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { studentHtml } from '../../src/report/class/student.ts';
import { Draft, fields, lab, LESSON_PROSE, type Loose } from '../support/lab.ts';
import { opaque, openAiKey } from '../support/secrets.ts';
import { gradeFiles, messagesOf, outcomeOf, traceOf } from './support.ts';

const VALID = JSON.stringify({
  item_id: 'PAPER-SYN-031',
  summary: 'A sentence that is long enough.',
  category: 'relevant',
  review_required: false,
});
const broken = () => lab().wire('Attempt 2 Valid?', 1);

describe.each(['api', 'editor'] as const)('a trace from the %s', (form) => {
  const alone = async (draft: Draft, replies: unknown[], edit?: (result: Loose) => unknown) => ({
    'run.json': await traceOf(draft, replies, form, edit),
  });

  test.each<[string, () => Draft]>([
    ['a live model', lab],
    [
      'pinned models',
      () => lab().pin('Model Attempt 1', { text: 'No.' }).pin('Model Attempt 2', { text: 'No.' }),
    ],
    [
      'Edit Fields after a model',
      () => lab().insertAfter('Model Attempt 2', 'Inject', 'set', fields({ text: 'Other prose' })),
    ],
    [
      'Stop and Error after the review row',
      () => lab().insertAfter('Write Human Review', 'Stop', 'stopAndError', { errorMessage: 'Needs review' }),
    ],
    [
      'two records',
      () =>
        lab().pin('Synthetic Input', ...['A-1', 'B-2'].map((item_id) => ({ item_id, profile: 'lab_paper' }))),
    ],
  ])('with %s is enough by itself', async (_, draft) => {
    expect(await outcomeOf(await alone(draft(), [LESSON_PROSE]), true)).toBe('pass');
  });

  test.each<[string, () => Draft, unknown[], string]>([
    ['a valid reply', lab, [VALID], 'the model answered with JSON'],
    ['a repaired reply', lab, [LESSON_PROSE, VALID], 'the model answered with JSON'],
    ['JSON that breaks the contract', lab, ['{}'], 'the model answered with JSON'],
    ['a failed call', lab, [{ status: 401 }], 'it stopped at "Model Attempt 1"'],
    [
      'a pinned write',
      () => lab().pin('Write Human Review', { id: 1 }),
      [LESSON_PROSE],
      '"Write Human Review" was pinned',
    ],
  ])('of %s shows no exit check', async (_, draft, replies, why) => {
    const files = await alone(draft(), replies);
    expect(await outcomeOf(files, true)).toBe('review trace-shows-no-check');
    expect(await messagesOf(files)).toEqual([expect.stringContaining(why)]);
  });

  test('that stops before the write shows no exit check', async () => {
    const files = await alone(lab(), [LESSON_PROSE], ({ runData }) => delete runData['Write Human Review']);
    expect(await messagesOf(files)).toEqual([expect.stringContaining('no row is written')]);
  });

  test('fails with its workflow', async () => {
    expect(await outcomeOf(await alone(broken(), [LESSON_PROSE]))).toBe('fail no-review-row');
  });

  test.each([{ note: openAiKey() }, { 'x-api-key': opaque(32) }])(
    'fails for a secret in its run data',
    async (leak) => {
      const files = await alone(
        lab(),
        [LESSON_PROSE],
        ({ runData }) => (runData['Manual Trigger'][0].data.main[0][0].json = leak),
      );
      expect(await outcomeOf(files)).toBe('fail leaked-credential');
    },
  );

  test('does not fail for the name of a variable beside an id', async () => {
    const harmless = { variable: 'OPENAI_API_KEY', model: `org-${opaque(24)}` };
    const files = await alone(
      lab(),
      [LESSON_PROSE],
      ({ runData }) => (runData['Manual Trigger'][0].data.main[0][0].json = harmless),
    );
    expect(await outcomeOf(files)).toBe('pass');
  });
});

describe('several files', () => {
  test('one good trace is enough, and a trace of an earlier draft does no harm', async () => {
    const [old, now] = [await traceOf(broken(), [LESSON_PROSE]), await traceOf(lab(), [LESSON_PROSE])];
    expect(await outcomeOf({ 'a.json': lab(), 'old.json': old, 'now.json': now })).toBe('pass');
    expect(await outcomeOf({ 'a.json': lab(), 'old.json': old })).toBe('pass trace-shows-no-check');
  });

  test.each<[string, Parameters<typeof gradeFiles>[0], string]>([
    ['both framings', { 'a.json': lab(), 'b.txt': new Draft('company') }, 'pass'],
    [
      'a screenshot and notes beside the workflow',
      { 'a.json': lab(), 'a.png': 'x', 'notes.txt': 'Hello' },
      'pass',
    ],
    [
      'a config that switches a rule off',
      {
        'a.json': lab().insertAfter('Write Candidate', 'Mail', 'gmail'),
        'flowlatch.config.json': '{"preset":"team"}',
      },
      'fail external-action',
    ],
    [
      'one that passes and one that does not',
      { 'a.json': lab(), 'b.json': broken() },
      'review several-workflows',
    ],
    [
      'a secret in the other one',
      { 'a.json': lab(), 'b.json': broken().pin('Manual Trigger', { key: openAiKey() }) },
      'fail leaked-credential several-workflows',
    ],
    [
      'a secret in notes',
      { 'a.json': lab(), 'notes.txt': `my key: ${openAiKey()}` },
      'review possible-secret',
    ],
    [
      'a trace without run data',
      { 'a.json': JSON.stringify({ workflowData: lab().json, data: '[{' }) },
      'review trace-shows-no-check',
    ],
    ['only a screenshot', { 'a.png': 'x' }, 'review only-pictures'],
    ['only a file that is cut short', { 'a.json': lab().text.slice(0, 900) }, 'review nothing-to-run'],
    ['nothing', {}, 'review nothing-to-run'],
    [
      'JSON that is nested without end',
      { 'a.json': lab().text.replace('"pinData":{}', `"pinData":${'['.repeat(9000)}${']'.repeat(9000)}`) },
      'review nothing-to-run',
    ],
    [
      'a whole instance',
      { 'a.json': JSON.stringify(Array.from({ length: 21 }, () => lab().json)) },
      'review over-limit',
    ],
  ])('%s', async (_, files, outcome) => {
    expect(await outcomeOf(files)).toBe(outcome);
    expect((await gradeFiles(files)).submission.files.map(({ path }) => path).sort()).toEqual(
      Object.keys(files).sort(),
    );
  });
});

test('a secret that code puts together is masked too', async () => {
  const key = openAiKey();
  const draft = lab().editCode(
    1,
    'try {',
    `throw new Error(${JSON.stringify(key.split(''))}.join('')); try {`,
  );
  const [message] = await messagesOf(draft);
  expect(message).toContain('stops the run: ****');
  expect(message).not.toContain(key.slice(10, 22));
});

test('a run that fills the sandbox does no harm to the next student', async () => {
  const draft = lab().editCode(1, 'try {', 'throw new Error("x".repeat(5e6)); try {');
  expect([await outcomeOf(draft), await outcomeOf(lab())]).toEqual(['fail run-stops', 'pass']);
});

test('code that is too deep to parse still gets a result and a place in the report', async () => {
  const jsCode = `return ${'('.repeat(50_000)}1${')'.repeat(50_000)}`;
  const graded = await gradeFiles({ 'a.json': lab().put('Validate Attempt 1', 'code', { jsCode }) });
  expect(graded.submission.verdict).not.toBe('pass');
  expect(studentHtml(graded, 0, 1, 'a.txt').markup).toContain('a.json');
});

describe('properties', () => {
  const SETTINGS = { seed: 4, numRuns: 120 };

  function slotsOf(json: Loose): [Loose, string][] {
    if (typeof json !== 'object' || json === null) return [];
    const keys = Object.keys(json).filter((key) => key !== 'schema');
    return keys.flatMap((key): [Loose, string][] => [[json, key], ...slotsOf(json[key])]);
  }

  const odd = fc.oneof(
    fc.jsonValue({ maxDepth: 2 }),
    fc.constantFrom(
      undefined,
      '__proto__',
      'constructor',
      '={{',
      '={{ $json }}',
      'Model Attempt 1',
      'n8n-nodes-base.set',
      -1,
      1e9,
      [[]],
      [null],
    ),
  );
  const mutations = fc.array(fc.tuple(fc.nat(), odd), { minLength: 1, maxLength: 6 });

  async function crashesOf(json: Loose, changes: [number, unknown][]) {
    for (const [at, value] of changes) {
      const slots = slotsOf(json);
      const [holder, key] = slots[at % slots.length]!;
      holder[key] = structuredClone(value);
    }
    const graded = await gradeFiles({ 'a.json': JSON.stringify(json) });
    expect(studentHtml(graded, 0, 1, 'a.txt').markup).toContain(graded.submission.verdict);
    return graded.submission.reasons.filter(
      ({ topic, message }) => topic === 'over-limit' || message.startsWith('flowlatch failed'),
    );
  }

  test('no mutation of an export crashes grade', async () => {
    await fc.assert(
      fc.asyncProperty(mutations, async (changes) => {
        expect(await crashesOf(lab().json, changes)).toEqual([]);
      }),
      SETTINGS,
    );
  });

  test('no mutation of a trace crashes grade', async () => {
    const trace = await traceOf(lab(), [LESSON_PROSE]);
    await fc.assert(
      fc.asyncProperty(mutations, async (changes) => {
        expect(await crashesOf(JSON.parse(trace), changes)).toEqual([]);
      }),
      SETTINGS,
    );
  });

  test('renaming and reordering nodes changes no verdict', async () => {
    const drafts = fc.constantFrom(
      lab,
      broken,
      () =>
        lab()
          .standIn(1, 'set', fields({ text: LESSON_PROSE }))
          .pin('Model Attempt 2', { text: LESSON_PROSE }),
      () => lab().wire('Attempt 2 Valid?', 0),
      () => lab().wire('Attempt 2 Valid?', 0, 'Human Review Row'),
      () => lab().put('Odd', 'n8n-nodes-odd.thing'),
    );
    const old: string[] = lab().json.nodes.map(({ name }: Loose) => name);
    const name = fc.oneof(
      fc.stringMatching(/^[A-Zäß語][\w äö<>?-]{0,12}\w$/),
      fc.constantFrom('valueOf', ...old),
    );
    const size = { minLength: old.length, maxLength: old.length };
    const property = fc.asyncProperty(
      drafts,
      fc.uniqueArray(name, size),
      fc.array(fc.nat(), size),
      async (draft, names, ranks) => {
        const renamed = draft().replaceAll(Object.fromEntries(old.map((from, at) => [from, names[at]!])));
        const rank = new Map(renamed.json.nodes.map((node: Loose, at: number) => [node, ranks[at] ?? 0]));
        renamed.json.nodes.sort((a: Loose, b: Loose) => Number(rank.get(a)) - Number(rank.get(b)));
        expect(await outcomeOf(renamed)).toBe(await outcomeOf(draft()));
      },
    );
    await fc.assert(property, { ...SETTINGS, numRuns: 25 });
  });
});
