import { format } from 'prettier';
import { Project, StructureKind, VariableDeclarationKind, type StatementStructures } from 'ts-morph';
import type { Workflow } from '../../workflow/workflow.ts';
import { programOf, type Program } from './program.ts';
import { checkImportable } from './refusals.ts';

const project = new Project({ useInMemoryFileSystem: true, skipLoadingLibFiles: true });

/** A workflow as the source of a template. `fallbackName` is for copied nodes, which come with no name. */
export async function toTemplate(workflow: Workflow, fallbackName: string): Promise<string> {
  checkImportable(workflow);
  const file = project.createSourceFile(
    'template.ts',
    { statements: statementsOf(programOf(workflow, workflow.name ?? fallbackName)) },
    { overwrite: true },
  );
  return format(file.getFullText(), {
    // Without a file name, Prettier guesses at JSX with a search that is quadratic.
    filepath: 'template.ts',
    singleQuote: true,
    printWidth: 110,
    embeddedLanguageFormatting: 'off',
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
