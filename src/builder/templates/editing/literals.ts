// Changes the literals that a value was built from.
import { Node, SyntaxKind, type SourceFile } from 'ts-morph';
import { groupBy } from '../../../common/group-by.ts';
import type { Json } from '../../../common/json.ts';
import { hunksBetween, withHunks, type Hunk } from '../../../compare/hunks.ts';
import { withReferencesRenamed } from '../../../compare/references.ts';
import { templateText, toSource } from '../../import/source.ts';
import { propertyKey } from '../../javascript.ts';
import { replacing, type Splice } from './sources.ts';

/** A string, or a piece of a template literal between its values. */
interface Piece {
  readonly node: Node;
  readonly text: string;
}

const KINDS = [
  SyntaxKind.StringLiteral,
  SyntaxKind.NoSubstitutionTemplateLiteral,
  SyntaxKind.TemplateHead,
  SyntaxKind.TemplateMiddle,
  SyntaxKind.TemplateTail,
] as const;

/** How many literals are tried for one edit, each at the price of a build. */
const MOST_TRIES = 4;

function piecesIn(trees: readonly SourceFile[]): Piece[] {
  return trees
    .flatMap((tree) => KINDS.flatMap((kind) => tree.getDescendantsOfKind(kind)))
    .filter((node) => !Node.isImportDeclaration(node.getParent()))
    .map((node) => ({ node, text: node.getLiteralText() }));
}

/** The literal with another text, between the same quotes. */
function rewriting({ node }: Piece, text: string): Splice {
  const written = node.getText();
  const [open, close] = [written[0]!, written.endsWith('${') ? '${' : written.at(-1)!];
  if (!Node.isStringLiteral(node)) {
    const inside = templateText(text);
    return replacing(
      node,
      open +
        (written.includes('\\n') && !written.includes('\n') ? inside.replaceAll('\n', '\\n') : inside) +
        close,
    );
  }
  const escaped = templateText(text).replace(/\\([`$\\])|["'\n]/g, (whole, escape?: string) => {
    if (escape) return escape === '\\' ? whole : escape;
    return (whole === '\n' && '\\n') || (whole === open ? `\\${whole}` : whole);
  });
  return replacing(node, open + escaped + close);
}

/** Ways to turn one value into another. `owners` are the calls whose literals are the likeliest. */
export function literalChanges(
  before: Json | undefined,
  after: Json | undefined,
  trees: readonly SourceFile[],
  owners: readonly Node[],
): Splice[][] {
  const isOwn = (node: Node): number =>
    Number(owners.some((owner) => owner === node || node.getAncestors().includes(owner)));
  if (typeof before === 'string' && typeof after === 'string')
    return textChanges(before, after, piecesIn(trees), isOwn);
  if (typeof before !== typeof after || typeof before === 'object') return [];
  return trees
    .flatMap((tree) => tree.getDescendants())
    .filter((node) => node.getChildCount() === 0 && node.getText() === JSON.stringify(before))
    .sort((a, b) => isOwn(b) - isOwn(a))
    .slice(0, MOST_TRIES)
    .map((node) => [replacing(node, toSource(after).text)]);
}

function textChanges(
  before: string,
  after: string,
  pieces: readonly Piece[],
  isOwn: (node: Node) => number,
): Splice[][] {
  const ranked = pieces
    .filter(({ text }) => before.includes(text))
    .sort((a, b) => b.text.length - a.text.length || isOwn(b.node) - isOwn(a.node));
  const choices = hunksBetween(before, after).map((hunk) =>
    ranked.flatMap((piece) => {
      const shifted = within(piece.text, before, hunk);
      // A word or two that happen to stand beside the edit are not its source.
      const isPlausible = isOwn(piece.node) || piece.text === before || piece.text.trim().includes(' ');
      return shifted && isPlausible ? { piece, hunk: shifted } : [];
    }),
  );
  if (choices.some((covering) => covering.length === 0)) return [];
  const tries = Math.min(MOST_TRIES, Math.max(...choices.map(({ length }) => length)));
  return Array.from({ length: tries }, (_, rank) => {
    const chosen = choices.map((covering) => covering[rank] ?? covering[0]!);
    return [...groupBy(chosen, ({ piece }) => piece)].map(([piece, own]) =>
      rewriting(
        piece,
        withHunks(
          piece.text,
          own.map(({ hunk }) => hunk),
        ),
      ),
    );
  });
}

/** The hunk as seen from a part of the text, if that part covers it. */
function within(part: string, text: string, { start, end, text: words }: Hunk): Hunk | undefined {
  const at = text.indexOf(part, Math.max(0, end - part.length));
  return at >= 0 && at <= start ? { start: start - at, end: end - at, text: words } : undefined;
}

/** Renames a node wherever the source names it: in its call, in `canvas`, and in what reads it. */
export function renaming(old: string, name: string, trees: readonly SourceFile[]): Splice[] {
  const inTexts = piecesIn(trees).flatMap((piece) => {
    const text =
      piece.text === old
        ? name
        : withReferencesRenamed(piece.text, (one) => (one === old ? name : undefined));
    return text === piece.text ? [] : rewriting(piece, text);
  });
  const inKeys = trees
    .flatMap((tree) => tree.getDescendantsOfKind(SyntaxKind.PropertyAssignment))
    .map((property) => property.getNameNode())
    .filter((key) => key.getText() === old)
    .map((key) => replacing(key, propertyKey(name)));
  return [...inTexts, ...inKeys];
}
