// A template's files as syntax trees. A change is a splice of the text, so that all else stays as it is, to the byte.
import * as estree from 'prettier/plugins/estree';
import * as meriyah from 'prettier/plugins/meriyah';
import { format } from 'prettier/standalone';
import { Node, Project, SyntaxKind, type CallExpression, type SourceFile } from 'ts-morph';
import { withHunks, type Hunk } from '../../../compare/hunks.ts';
import type { Source } from '../../import/source.ts';

/** The text of each file by its path, the template's first. */
export type Sources = ReadonlyMap<string, string>;

export interface Splice extends Hunk {
  readonly file: SourceFile;
}

const project = new Project({ useInMemoryFileSystem: true, skipLoadingLibFiles: true });
const paths = new WeakMap<SourceFile, string>();

export function treesOf(sources: Sources): SourceFile[] {
  return [...sources].map(([path, text], at) => {
    const known = project.getSourceFile(`${at}.ts`);
    const tree =
      known?.getFullText() === text ? known : project.createSourceFile(`${at}.ts`, text, { overwrite: true });
    paths.set(tree, path);
    return tree;
  });
}

export function spliced(sources: Sources, splices: readonly Splice[]): Sources {
  return new Map(
    [...sources].map(([path, text]) => {
      const lineEnd = text.includes('\r\n') ? '\r\n' : '\n';
      const own = splices.filter(({ file }) => paths.get(file) === path);
      const hunks = own.map((splice) => ({ ...splice, text: splice.text.replace(/\r?\n/g, lineEnd) }));
      return [path, withHunks(text, hunks)];
    }),
  );
}

export function replacing(node: Node, text: string): Splice {
  return { file: node.getSourceFile(), start: node.getStart(), end: node.getEnd(), text };
}

export function inserting(node: Node, at: number, text: string): Splice {
  return { file: node.getSourceFile(), start: at, end: at, text };
}

/** That of the line on which the node starts. ts-morph gives what its own formatter would write. */
export function indentationOf(node: Node): string {
  const text = node.getSourceFile().getFullText();
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', node.getStart()) + 1))![0];
}

/** A value with the quotes of the file that it goes into, and the indentation of `place`. */
export async function printed({ text }: Source, place: Node): Promise<string> {
  const quote = place.getSourceFile().getFirstDescendantByKind(SyntaxKind.StringLiteral)?.getText()[0];
  const options = { parser: 'meriyah', plugins: [estree, meriyah], singleQuote: quote !== '"' };
  // To indent a template literal would change its text.
  const hasLines = text.includes('`');
  const statement = await format(`x(${text})`, {
    ...options,
    printWidth: hasLines || !/^[{[]/.test(text) ? Infinity : 80,
  });
  const value = statement.trim().slice('x('.length, -');'.length).trim().replace(/,$/, '');
  return hasLines ? value : value.replaceAll('\n', `\n${indentationOf(place)}`);
}

/** Adds to the file's import of flowlatch what a value needs. */
export function importing(file: SourceFile, { uses }: Pick<Source, 'uses'>): Splice[] {
  const imports = file
    .getImportDeclarations()
    .filter((one) => one.getModuleSpecifierValue() === 'flowlatch' && !one.isTypeOnly())
    .flatMap((one) => one.getNamedImports());
  const missing = [...uses].filter(
    (name) => name !== 'item' && name !== '$' && !imports.some((one) => one.getText() === name),
  );
  if (missing.length === 0) return [];
  if (imports.length === 0)
    return [inserting(file, 0, `import { ${missing.join(', ')} } from 'flowlatch';\n`)];
  return missing.map((name) => {
    const next = imports.find((one) => one.getName() > name);
    return next
      ? inserting(next, next.getStart(), `${name}, `)
      : inserting(file, imports.at(-1)!.getEnd(), `, ${name}`);
  });
}

export function callsIn(trees: readonly SourceFile[]): CallExpression[] {
  return trees.flatMap((tree) => tree.getDescendantsOfKind(SyntaxKind.CallExpression));
}

/** The name of the function or method. */
export function calleeOf(call: CallExpression): string {
  const callee = call.getExpression();
  return Node.isPropertyAccessExpression(callee) ? callee.getName() : callee.getText();
}

/** The calls that may have made a node, the likeliest first. A chat model and a manual trigger need no name. */
export function callsMaking(name: string, trees: readonly SourceFile[]): CallExpression[] {
  const calls = callsIn(trees).filter((call) => calleeOf(call) !== '$');
  const named = calls.filter(
    (call) => call.getArguments()[0]?.asKind(SyntaxKind.StringLiteral)?.getLiteralText() === name,
  );
  return named.length > 0 ? named : calls.filter((call) => calleeOf(call) === 'chatModel');
}
