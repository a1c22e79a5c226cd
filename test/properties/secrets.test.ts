import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LAB } from '../support/lab.ts';
import { openAiKey } from '../support/secrets.ts';
import { COMMAND_NAMES, outputsOf } from './support/commands.ts';
import { placesIn, put } from './support/mutations.ts';
import { namesIn, renamed } from './support/renaming.ts';
import { SAMPLES, seeded } from './support/samples.ts';

const KEY = openAiKey('planted');

function textAt(text: string, choice: number) {
  const json = JSON.parse(text);
  const places = placesIn(json).filter(([holder, key]) => typeof holder[key] === 'string');
  const [holder, key] = places[choice % places.length]!;
  return { json, holder, key };
}

const withText = (write: (old: string) => string) => (text: string, choice: number) => {
  const { json, holder, key } = textAt(text, choice);
  put(holder, key, write(holder[key]));
  return json;
};

const PLANTINGS = [
  withText(() => KEY),
  withText((old) => `${old}\n${KEY}`),
  withText((old) => `${KEY} ${old}`),
  withText(() => `={{ '${KEY}' }}`),
  withText(() => `={{ ) ${KEY} }}`),
  withText(() => `={{ $('${KEY}').item.json['${KEY}'] }}`),
  withText(() => `throw new Error('${KEY}');`),
  withText(() => `https://${KEY}.example.com/`),
  withText(() => `https://api.example.com/?key=${KEY}`),
  (text: string, choice: number) =>
    renamed(text, new Map([[namesIn(text).at(choice % namesIn(text).length)!, KEY]])),
];

const cases = fc
  .tuple(
    fc.oneof(fc.constant(LAB), fc.constantFrom(...SAMPLES)),
    fc.constantFrom(...PLANTINGS),
    fc.noBias(fc.nat()),
  )
  .map(([other, plant, choice]) => ({ other, text: JSON.stringify(plant(other, choice)) }));

/** A picture wraps a name, and a message cuts one short, so any piece counts. */
const PIECES = new RegExp(KEY.slice(8).match(/.{8}/g)!.join('|'), 'i');

// `import` writes the user's own workflow as source, and the command line masks its refusals.
test.each(COMMAND_NAMES.filter((name) => name !== 'import'))(
  'a planted secret is in no output of %s',
  async (command) => {
    const property = fc.asyncProperty(cases, async (input) => {
      for (const [format, output] of Object.entries(await outputsOf(command, input)))
        expect(
          output.split('\n').filter((line) => PIECES.test(line)),
          format,
        ).toEqual([]);
    });
    await fc.assert(property, seeded(40));
  },
);
