import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LAB } from '../support/lab.ts';
import { COMMAND_NAMES, outputsOf } from './support/commands.ts';
import { placesIn, put } from './support/mutations.ts';
import { namesIn, renamed } from './support/renaming.ts';
import { SAMPLES, seeded } from './support/samples.ts';

const HOSTILE = '@SUM(1)\u001B[2J\u009B2J\u202E\r\n::stop-commands::x\n```\n"\'><img src=x>]]>';

// oxlint-disable-next-line no-control-regex
const CONTROLS = /[\u001B\u009B\u202E]|\r(?!\n)/;

/** What would show that the text had become more than text. */
const BREAKOUTS = {
  text: /^::/m,
  github: /^::stop/m,
  html: /<img/,
  junit: /<img|]]>/,
  mermaid: /<img|^```\n./m,
  csv: /(?:^|,)"?@SUM/,
  markdown: /(?<!\\)<img/,
};

const outsideFences = (markdown: string) => markdown.replace(/^```diff\n[^]*?^```$/gm, '');

const cases = fc
  .tuple(
    fc.oneof(fc.constant(LAB), fc.constantFrom(...SAMPLES)),
    fc.array(fc.noBias(fc.nat()), { maxLength: 6 }),
  )
  .map(([other, choices]) => {
    const json = renamed(other, new Map(namesIn(other).map((name) => [name, HOSTILE + name])));
    const places = placesIn(json).filter(([holder, key]) => typeof holder[key] === 'string');
    for (const choice of choices) put(...places[choice % places.length]!, HOSTILE);
    return { other, text: JSON.stringify({ ...json, name: HOSTILE }), path: `${HOSTILE}.json` };
  });

test.each(COMMAND_NAMES.filter((name) => name !== 'import'))(
  'escapes, markup and formulas stay text in %s',
  async (command) => {
    const property = fc.asyncProperty(cases, async (input) => {
      for (const [format, output] of Object.entries(await outputsOf(command, input))) {
        expect(output, format).not.toMatch(CONTROLS);
        expect(outsideFences(output), format).not.toMatch(BREAKOUTS[format] ?? CONTROLS);
      }
    });
    await fc.assert(property, seeded(20));
  },
);
