import { expect, test } from 'vitest';
import { capped } from '../support/capped.ts';
import { folderWith } from '../support/cli.ts';
import { SHAPES } from './support/shapes.ts';

function exitCodeOf(line: string, shape: string) {
  const text = JSON.stringify(SHAPES[shape]!());
  const cwd = folderWith({
    'old.json': text,
    'new.json': text.replaceAll('text', 'reply').replaceAll('"N1', '"M1'),
  });
  return capped(line.split(' '), cwd, { megabytes: 512 }).code;
}

// Each has an outside action, so the exit code shows that it was checked, and neither refused nor killed.
test.each(Object.keys(SHAPES))('lint finishes %s', (shape) => {
  expect(exitCodeOf('lint old.json --format json', shape)).toBe(1);
});

test.each([
  ['show old.json --format html', 'a dense graph', 0],
  ['show old.json --format html', 'absurd numbers', 0],
  ['show old.json', 'diamonds', 0],
  ['lint old.json --format html', 'thousands of findings in one node', 1],
  ['lint old.json --format html', 'nodes that share one name', 1],
  ['lint old.json --fix', 'thousands of findings in one node', 1],
  ['diff old.json new.json --format html', 'one long loop', 1],
  ['diff old.json new.json --format html', 'a megabyte of code', 1],
  ['grade old.json', 'a chain that adds a field at each node', 1],
])('%s finishes %s', (line, shape, code) => {
  expect(exitCodeOf(line, shape)).toBe(code);
});
