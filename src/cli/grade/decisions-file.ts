import { existsSync, readFileSync, rmSync } from 'node:fs';
import { UserError } from '../../common/user-error.ts';
import { Decisions } from '../../grade/gradebook/decisions.ts';
import { csvOf, readSheet } from '../../grade/gradebook/sheet.ts';
import { readInput, writeWhole } from '../../project/files.ts';

/** The one file of the results that is there for the instructor to type in. */
export interface DecisionsFile {
  readonly decisions: Decisions;
  save(): void;
}

export async function decisionsFile(path: string, passAt: number): Promise<DecisionsFile> {
  const before = existsSync(path) ? await readInput(path) : undefined;
  const sheet = before && readSheet(path, before);
  const decisions = new Decisions(sheet, passAt);
  return {
    decisions,
    save() {
      if (existsSync(path) && !(before && readFileSync(path).equals(before)))
        throw new UserError(`${path} was changed while the class was graded: run the command again`);
      // A file that needs no change may be open in a spreadsheet.
      if (!decisions.hasChanged) return;
      const { table } = decisions;
      if (table.length === 0) rmSync(path, { force: true });
      else writeWhole(path, csvOf(table, { delimiter: sheet?.delimiter ?? ',', bom: true }));
    },
  };
}
