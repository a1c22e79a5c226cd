import { compare } from '../../src/compare/compare.ts';
import { readExport } from '../../src/export/read.ts';
import type { LintOptions } from '../../src/lint/lint.ts';
import type { Sketch } from '../../src/nodes/sketch.ts';
import { exportText } from './lint.ts';

export const compared = (before: Sketch, after: Sketch, options?: LintOptions) =>
  compare(readExport(exportText(before)), readExport(exportText(after)), options);

export const comparisonOf = (before: Sketch, after: Sketch, options?: LintOptions) =>
  compared(before, after, options)[0]!.comparison;

export const changesOf = (before: Sketch, after: Sketch) => comparisonOf(before, after).changes;

/** The changes between two states of one node. */
export const nodeChanges = (before: Sketch['nodes'][string], after: Sketch['nodes'][string]) =>
  changesOf({ nodes: { Node: before } }, { nodes: { Node: after } });
