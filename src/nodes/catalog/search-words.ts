import type { INodeTypeDescription } from 'n8n-workflow';
import { nameParts } from '../../common/name-parts.ts';

/** What a type is found by, besides its name and operations. Each is a sorted set of stems, joined by spaces. */
export interface SearchWords {
  /** The aliases in n8n's codex. */
  readonly aliases: string;
  /** Its categories there, and the words of its one-line description. */
  readonly topics: string;
}

const FILLERS = new Set('a an the to from for of in into on by or with and that it is my as node'.split(' '));

/** Enough letters to tell words apart, and few enough that "summary" meets "summarization". */
const STEM_LENGTH = 6;

/** In lower case and in the singular. */
export function wordsOf(text: string): string[] {
  const words = [...nameParts(text), ...text.split(/\W+/)].map((word) => word.toLowerCase());
  return [
    ...new Set(
      words.filter((word) => word && !FILLERS.has(word)).map((word) => word.replace(/(?<=...)s$/, '')),
    ),
  ];
}

export function stemsOf(text: string): string[] {
  return [...new Set(wordsOf(text).map((word) => word.slice(0, STEM_LENGTH)))];
}

export function searchWordsOf(descriptions: readonly INodeTypeDescription[]): SearchWords {
  const joined = (textsOf: (description: INodeTypeDescription) => string[]): string =>
    stemsOf(descriptions.flatMap(textsOf).join(' ')).sort().join(' ');
  return {
    aliases: joined(({ codex }) => codex?.alias ?? []),
    topics: joined(({ codex, description }) => [
      description,
      ...(codex?.categories ?? []),
      ...Object.values(codex?.subcategories ?? {}).flat(),
    ]),
  };
}
