import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LAB, lab } from '../support/lab.ts';
import { COMMAND_NAMES, outputsOf } from './support/commands.ts';
import { mutationOf } from './support/mutations.ts';
import { SAMPLES, seeded } from './support/samples.ts';

const cases = fc
  .oneof(fc.constant(LAB), fc.constantFrom(...SAMPLES))
  .chain((other) => fc.record({ other: fc.constant(other), text: mutationOf(other) }));

test.each(COMMAND_NAMES)('no mutation of an export crashes %s', async (command) => {
  const property = fc.asyncProperty(cases, async (input) => {
    expect(await outputsOf(command, input)).not.toEqual({});
  });
  await fc.assert(property, seeded(40));
});

test.each(['run', 'grade'] as const)('%s orders branches whose positions are no numbers', async (command) => {
  const draft = lab().put('Beside', 'noOp', {}, { position: [{ toString: 1 }, { toString: 1 }] });
  const { text } = draft.wire('Synthetic Input', 0, 'Model Attempt 1', 'Beside');
  expect(await outputsOf(command, { text, other: text })).toHaveProperty('json');
});
