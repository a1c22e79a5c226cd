import type { NodeSettings, Parser } from '../settings.ts';
import type { Definition } from '../step.ts';

/** The item of a node with this parser, or else `Otherwise`. After an error that it continues from, it has only `error`. */
export type OrParsed<Given, Otherwise> = [Given] extends [Parser<infer Parsed>]
  ? { output: Parsed; error: string | undefined }
  : Otherwise;

/** Turns on Require Specific Output Format for a node that has a `parser()`, and gives its item the parser's fields. */
export function withParser(
  definition: Definition,
  { outputParser }: Pick<NodeSettings, 'outputParser'> = {},
): Definition {
  const output = [outputParser ?? []].flat()[0]?.parses;
  if (!output) return definition;
  return {
    ...definition,
    write(scope) {
      const { parameters } = definition.write(scope);
      return { parameters: { ...parameters, hasOutputParser: true }, shape: { output, error: 'string' } };
    },
  };
}
