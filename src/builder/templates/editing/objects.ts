// Sets a value inside an object or a list that the source writes out.
import { Node, SyntaxKind, type CallExpression, type ObjectLiteralExpression } from 'ts-morph';
import type { JsonPath } from '../../../common/json.ts';
import { toSource } from '../../import/source.ts';
import { importing, indentationOf, inserting, printed, replacing, type Splice } from './sources.ts';

/** What an expression comes to, through brackets, casts, a function that only returns it, and a constant of the file. */
export function unwrapped(node: Node): Node {
  if (Node.isParenthesizedExpression(node) || Node.isAsExpression(node) || Node.isSatisfiesExpression(node))
    return unwrapped(node.getExpression());
  if (Node.isArrowFunction(node)) return unwrapped(node.getBody());
  const value =
    Node.isIdentifier(node) && node.getSourceFile().getVariableDeclaration(node.getText())?.getInitializer();
  return value && value.getEnd() < node.getStart() ? unwrapped(value) : node;
}

export function propertyOf(object: ObjectLiteralExpression, key: string | number): Node | undefined {
  return object.getProperties().findLast((property) => {
    if (!Node.isPropertyAssignment(property) && !Node.isShorthandPropertyAssignment(property)) return false;
    const name = property.getNameNode();
    return (Node.isStringLiteral(name) ? name.getLiteralText() : name.getText()) === `${key}`;
  });
}

/** Undefined removes the key. It gives nothing where the source computes a part of the way. */
export async function setting(root: Node, [key, ...rest]: JsonPath, value: unknown): Promise<Splice[]> {
  if (key === undefined)
    return value === undefined ? [] : writing(root, value, (text) => replacing(root, text));
  const holder = unwrapped(root);
  if (Node.isArrayLiteralExpression(holder)) {
    const entry = holder.getElements()[key as number];
    return entry ? setting(entry, rest, value) : [];
  }
  if (!Node.isObjectLiteralExpression(holder)) return [];
  const property = propertyOf(holder, key);
  if (!property) return value === undefined ? [] : adding(holder, nested([key, ...rest], value));
  if (rest.length === 0 && value === undefined) return [removing(property)];
  if (Node.isPropertyAssignment(property)) return setting(property.getInitializerOrThrow(), rest, value);
  if (rest.length > 0) return setting(property.getFirstChildOrThrow(), rest, value);
  return writing(property, value, (text) => inserting(property, property.getEnd(), `: ${text}`));
}

/** Gives a call one more argument, after as many empty ones as `skipped`. */
export async function appending(
  call: CallExpression,
  skipped: number,
  path: JsonPath,
  value: unknown,
): Promise<Splice[]> {
  const last = call.getArguments().at(-1);
  if (!last || value === undefined) return [];
  return writing(last, nested(path, value), (text) =>
    inserting(last, last.getEnd(), `${', {}'.repeat(skipped)}, ${text}`),
  );
}

function nested(path: JsonPath, value: unknown): unknown {
  return path.reduceRight((inner, key) => (typeof key === 'number' ? [inner] : { [key]: inner }), value);
}

async function writing(place: Node, value: unknown, splice: (text: string) => Splice): Promise<Splice[]> {
  const source = toSource(value);
  return [splice(await printed(source, place)), ...importing(place.getSourceFile(), source)];
}

/** `entry` is an object with one key. */
async function adding(object: ObjectLiteralExpression, entry: unknown): Promise<Splice[]> {
  const last = object.getProperties().at(-1);
  if (!last) return writing(object, entry, (text) => replacing(object, text));
  const isOnOwnLine = last.isFirstNodeOnLine();
  return writing(object, entry, (text) => {
    const property = text.slice(1, -1).trim().replace(/,$/, '');
    if (!isOnOwnLine) return inserting(object, last.getEnd(), `, ${property}`);
    const comma = last.getNextSiblingIfKind(SyntaxKind.CommaToken);
    const line = `\n${indentationOf(last)}${property}`;
    // A comment at the end of the last line stays with that line.
    const end = comma?.getTrailingCommentRanges().at(-1)?.getEnd() ?? comma?.getEnd();
    return end ? inserting(object, end, `${line},`) : inserting(object, last.getEnd(), `,${line}`);
  });
}

function removing(property: Node): Splice {
  const file = property.getSourceFile();
  const end = (property.getNextSiblingIfKind(SyntaxKind.CommaToken) ?? property).getEnd();
  const start = file.getFullText().slice(0, property.getStart()).trimEnd().length;
  const isAfterComment = start > property.getPos();
  return { file, start: isAfterComment ? property.getStart() : start, end, text: '' };
}
