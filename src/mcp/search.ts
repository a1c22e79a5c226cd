import { SELECTORS } from '../builder/parameters/schema.ts';
import { nameParts } from '../common/name-parts.ts';
import { UserError } from '../common/user-error.ts';
import { BASE, LANGCHAIN } from '../export/workflow.ts';
import { builtInTypes, lookUp, type KnownType } from '../nodes/catalog/catalog.ts';
import { byName } from '../nodes/catalog/parameters.ts';
import { shortName } from '../nodes/catalog/type-label.ts';

/** What people call the core nodes, whose own names say little. */
const KEYWORDS = new Map([
  [`${BASE}set`, 'edit fields map assign normalise variable'],
  [`${BASE}if`, 'branch condition check test'],
  [`${BASE}switch`, 'branch route condition'],
  [`${BASE}code`, 'javascript python script function validate'],
  [`${BASE}dataTable`, 'queue store save database'],
  [`${BASE}httpRequest`, 'api fetch call rest url'],
  [`${BASE}splitInBatches`, 'loop batch each iterate'],
  [`${BASE}scheduleTrigger`, 'cron timer daily interval'],
  [`${BASE}manualTrigger`, 'start test'],
  [`${BASE}wait`, 'pause delay approval form'],
  [`${BASE}gmail`, 'email mail'],
  [`${BASE}microsoftOutlook`, 'email mail'],
  [`${BASE}googleSheets`, 'spreadsheet'],
  [`${BASE}microsoftExcel`, 'spreadsheet'],
  [`${BASE}twilio`, 'sms text'],
  [`${LANGCHAIN}lmChatAnthropic`, 'claude'],
  [`${LANGCHAIN}lmChatOpenAi`, 'gpt chatgpt'],
  [`${LANGCHAIN}lmChatOllama`, 'local llama'],
  [`${LANGCHAIN}chainLlm`, 'prompt ask model ai classify'],
]);

const FILLERS = new Set(['a', 'an', 'the', 'to', 'from', 'for', 'of', 'in', 'with', 'and', 'node']);

interface Entry {
  readonly known: KnownType;
  readonly name: readonly string[];
  readonly operations: readonly string[];
}

function wordsOf(text: string): string[] {
  const words = [...nameParts(text), ...text.split(/\W+/)].filter(Boolean);
  const singulars = words.map((word) => word.toLowerCase().replace(/(?<=...)s$/, ''));
  return [...new Set(singulars)];
}

let entries: Entry[] | undefined;

function index(): Entry[] {
  return (entries ??= builtInTypes()
    .map((type) => lookUp(type)!)
    .filter(({ description }) => !description.retired)
    .map((known) => {
      const { label, parameters } = known.description;
      const choices = SELECTORS.flatMap((name) => byName(parameters).get(name) ?? []).flatMap(
        ({ options }) => options ?? [],
      );
      const name = wordsOf(`${label} ${shortName(known.type)} ${KEYWORDS.get(known.type) ?? ''}`);
      return { known, name, operations: wordsOf(choices.join(' ')) };
    }));
}

/** The types that best fit some words, by their names first and then by their operations. */
export function searchTypes(query: string, limit: number): KnownType[] {
  const words = wordsOf(query).filter((word) => !FILLERS.has(word));
  const scoreOf = ({ known, name, operations }: Entry): number => {
    const weigh = (word: string): number => {
      if (name.includes(word)) return 4;
      if (word.length > 2 && name.some((own) => own.startsWith(word))) return 2;
      return operations.includes(word) ? 1 : 0;
    };
    const labelWords = wordsOf(known.description.label);
    const labelCovered = labelWords.filter((word) => words.includes(word)).length / labelWords.length;
    return words.reduce((sum, word) => sum + weigh(word), labelCovered);
  };
  return index()
    .map((entry) => ({ entry, score: scoreOf(entry) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .slice(0, limit)
    .map(({ entry }) => entry.known);
}

export function unknownType(written: string): UserError {
  const near = searchTypes(shortName(written), 5).map(({ type }) => type);
  return new UserError(
    `there is no node type "${written}". ${near.length > 0 ? `The nearest are ${near.join(', ')}` : 'Use search_nodes'}`,
  );
}

const MOST_NAMED = 5;

/** A few of the types that can have an input of this kind, the plainest first. */
export function typesThatTake(kind: string): string {
  const types = index()
    .map(({ known }) => known)
    .filter(({ description }) =>
      description.inputs.sets.some(({ ports }) => ports.some((port) => port.kind === kind)),
    );
  const isCore = ({ type }: KnownType): number => Number(/\.(?:agent|chainLlm)$/.test(type));
  return types
    .sort((a, b) => isCore(b) - isCore(a))
    .slice(0, MOST_NAMED)
    .map(({ type }) => type)
    .join(', ');
}
