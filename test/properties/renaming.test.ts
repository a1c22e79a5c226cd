import fc from 'fast-check';
import { expect, test } from 'vitest';
import { maxModelCalls } from '../../src/analysis/loops/model-calls.ts';
import { compare } from '../../src/compare/compare.ts';
import { readExport } from '../../src/export/read.ts';
import { toWorkflow } from '../../src/export/workflow.ts';
import { lint } from '../../src/lint/lint.ts';
import { PRESETS } from '../../src/lint/rule.ts';
import { LAB, lab } from '../support/lab.ts';
import { gradeText } from './support/commands.ts';
import { AWKWARD_NAMES } from './support/mutations.ts';
import { namesIn, renamed } from './support/renaming.ts';
import { SAMPLES, seeded } from './support/samples.ts';

const NAMES = [
  ...AWKWARD_NAMES,
  '0',
  '7',
  "It's",
  'Say "yes"',
  'a\\b',
  'Prüfung ✓',
  '審査',
  '$json',
  'a.b[0]',
];

const shuffled = <T>(list: T[]) => fc.shuffledSubarray(list, { minLength: list.length });

/** An export, and the same with its nodes renamed and in another order. */
function disguises(samples: string[]) {
  return fc.constantFrom(...samples).chain((text) => {
    const olds = namesIn(text);
    const order = shuffled([...JSON.parse(text).nodes.keys()]);
    return fc.tuple(shuffled([...NAMES, ...olds]), order).map(([news, order]) => {
      const json = renamed(text, new Map(olds.map((old, at) => [old, news[at]!])));
      return [text, JSON.stringify({ ...json, nodes: order.map((at) => json.nodes[at]) })] as const;
    });
  });
}

const verdictsOf = (text: string) => ({
  calls: maxModelCalls(toWorkflow(JSON.parse(text))),
  findings: PRESETS.map((preset) =>
    lint(text, { preset })
      .findings.map(({ rule, severity }) => `${severity} ${rule}`)
      .sort(),
  ),
});

test('renaming and reordering nodes changes no finding, and no count of model calls', () => {
  const property = fc.property(disguises(SAMPLES), ([text, disguised]) => {
    expect(verdictsOf(disguised)).toEqual(verdictsOf(text));
  });
  fc.assert(property, seeded(200));
});

test('diff sees nothing in it but renames', () => {
  const property = fc.property(disguises([LAB]), ([text, disguised]) => {
    const { comparison } = compare(readExport(text), readExport(disguised))[0]!;
    expect(comparison).toMatchObject({ concerns: [], newFindings: [] });
    expect(comparison.changes.filter(({ kind }) => kind !== 'renamed')).toEqual([]);
  });
  fc.assert(property, seeded(30));
});

async function gradeOf(text: string) {
  const { verdict, reasons } = (await gradeText(text)).submission;
  return { verdict, topics: new Set(reasons.map(({ topic }) => topic)) };
}

test.each([
  ['pass', LAB],
  ['fail', lab().wire('Attempt 1 Valid?', 1).text],
  ['fail', lab().wire('Attempt 2 Valid?', 1).text],
])('a grade of %s stays (%#)', async (verdict, text) => {
  const expected = await gradeOf(text);
  expect(expected.verdict).toBe(verdict);
  const property = fc.asyncProperty(disguises([text]), async ([, disguised]) => {
    expect(await gradeOf(disguised)).toEqual(expected);
  });
  await fc.assert(property, seeded(10));
});
