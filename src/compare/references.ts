/**
 * `$('x')`, `$items("x")`, `$node["x"]` and `$node.x`, also with Python's underscore.
 * The editor renames by text, in comments and in code that does not parse, so this does not parse either.
 */
const REFERENCE =
  /([$_](?:(?:items)? {0,20}\(|node {0,20}\[)\s{0,20})(["'`])((?:\\.|(?!\2)[^\\\n]){1,300})\2|([$_]node)\.([\p{L}\p{N}_$]+)/gu;

const IDENTIFIER = /^[\p{L}_$][\p{L}\p{N}_$]*$/u;

/** Rewrites the references to each node for which `newNameOf` has a name. */
export function withReferencesRenamed(text: string, newNameOf: (name: string) => string | undefined): string {
  return text.replace(
    REFERENCE,
    (whole, opening?: string, quote = '"', quoted?: string, root?: string, key?: string) => {
      const name = newNameOf(key ?? quoted!.replace(/\\(.)/g, '$1'));
      if (name === undefined) return whole;
      const literal = quote + name.replaceAll('\\', '\\\\').replaceAll(quote, `\\${quote}`) + quote;
      if (opening) return opening + literal;
      return IDENTIFIER.test(name) ? `${root}.${name}` : `${root}[${literal}]`;
    },
  );
}

/** Whether an old text and a new one say the same. */
export type SameText = (before: string, after: string) => boolean;

/** Texts are the same if they differ only in references that these renames rewrite. */
export function sameAfter(renames: ReadonlyMap<string, string>): SameText {
  if (renames.size === 0) return (before, after) => before === after;
  const rewritten = new Map<string, string>();
  return (before, after) => {
    if (!rewritten.has(before))
      rewritten.set(
        before,
        withReferencesRenamed(before, (name) => renames.get(name)),
      );
    return before === after || rewritten.get(before) === after;
  };
}
