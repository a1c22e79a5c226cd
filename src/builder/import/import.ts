import * as estree from 'prettier/plugins/estree';
import * as meriyah from 'prettier/plugins/meriyah';
import { format } from 'prettier/standalone';
import { Project, StructureKind, VariableDeclarationKind, type StatementStructures } from 'ts-morph';
import { UserError } from '../../common/user-error.ts';
import type { Workflow } from '../../export/workflow.ts';
import { programOf, type Program } from './program.ts';
import { checkImportable } from './refusals.ts';

const project = new Project({ useInMemoryFileSystem: true, skipLoadingLibFiles: true });

/** A workflow as the source of a template. `fallbackName` is for copied nodes, which come with no name. */
export async function toTemplate(workflow: Workflow, fallbackName: string): Promise<string> {
  checkImportable(workflow);
  try {
    return await printed(programOf(workflow, workflow.name ?? fallbackName));
  } catch (error) {
    // Parsers and printers recurse, and run out of stack a little before the limit on an export's nesting.
    throw error instanceof RangeError ? new UserError('it is nested too deeply to write as source') : error;
  }
}

function printed(program: Program): Promise<string> {
  const statements = statementsOf(program);
  const file = project.createSourceFile('template.ts', { statements }, { overwrite: true });
  return format(file.getFullText(), {
    // A template needs no annotation, and a parser of plain JavaScript loads and runs sooner.
    parser: 'meriyah',
    plugins: [estree, meriyah],
    // To TypeScript, the key `0` is a number, which `on('0')` would not find.
    quoteProps: 'preserve',
    singleQuote: true,
    printWidth: 110,
  });
}

function statementsOf({ declarations, result }: Program): StatementStructures[] {
  const used = new Set(
    [...declarations.map(({ source }) => source), result].flatMap(({ uses }) => [...uses]),
  );
  const leadingTrivia = '\n';
  return [
    { kind: StructureKind.ImportDeclaration, moduleSpecifier: 'flowlatch', namedImports: [...used].sort() },
    ...declarations.map(({ name, source }): StatementStructures => ({
      kind: StructureKind.VariableStatement,
      declarationKind: VariableDeclarationKind.Const,
      declarations: [{ name, initializer: source.text }],
      leadingTrivia,
    })),
    { kind: StructureKind.ExportAssignment, isExportEquals: false, expression: result.text, leadingTrivia },
  ];
}
