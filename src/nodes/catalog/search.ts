// Finds node types by a few words.
import { BASE, LANGCHAIN } from '../../export/workflow.ts';
import { builtInTypes, lookUp, type KnownType } from './catalog.ts';
import { byName } from './parameters.ts';
import published from './search-words.json' with { type: 'json' };
import { stemsOf, wordsOf, type SearchWords } from './search-words.ts';
import { shortName } from './type-label.ts';

const PUBLISHED: Record<string, SearchWords> = published;

/** They take any prompt, so they fit any task that is given to a model. The plainer one is first. */
const GENERAL = [`${LANGCHAIN}chainLlm`, `${LANGCHAIN}agent`];

const MODEL_WORDS = stemsOf('model LLM AI');

/** From the label and the description that n8n gives each approval tool, in `convertNodeToHitlTool`. */
const APPROVAL = 'Human review. Human approval for tools';

/** What users of these nodes call them, and n8n's aliases lack. */
const MORE_ALIASES = new Map([
  [`${BASE}splitInBatches`, 'each iterate'],
  [`${BASE}scheduleTrigger`, 'timer hourly daily weekly'],
  [`${BASE}httpRequest`, 'fetch REST'],
  [`${BASE}dataTable`, 'queue lookup'],
  [`${BASE}emailSend`, 'mail'],
  [`${LANGCHAIN}lmChatOpenAi`, 'GPT ChatGPT'],
]);

interface Entry {
  readonly known: KnownType;
  /** The whole words of its label. */
  readonly label: readonly string[];
  readonly name: readonly string[];
  readonly aliases: readonly string[];
  readonly topics: readonly string[];
}

function entryOf(known: KnownType): Entry {
  const { type, variant, description } = known;
  const { aliases = '', topics = '' } = PUBLISHED[type] ?? {};
  const label = wordsOf(description.label.replace(/^n8n /, ''));
  const name = stemsOf(`${description.label} ${shortName(type)}`);
  if (variant === 'approvalTool')
    return {
      known,
      label: [...label, ...wordsOf(APPROVAL)],
      name: [...name, ...stemsOf(APPROVAL)],
      aliases: [],
      topics: [],
    };
  const choices = ['resource', 'operation']
    .flatMap((name) => byName(description.parameters).get(name) ?? [])
    .flatMap(({ options }) => options ?? []);
  const more = [MORE_ALIASES.get(type), description.asTool && 'tool', takes(known, 'ai_embedding') && 'RAG'];
  return {
    known,
    label,
    name,
    aliases: [...aliases.split(' '), ...stemsOf(more.filter(Boolean).join(' '))],
    topics: [...topics.split(' '), ...stemsOf(choices.join(' '))],
  };
}

let entries: Entry[] | undefined;

function index(): Entry[] {
  return (entries ??= builtInTypes()
    .map((type) => lookUp(type)!)
    .filter(({ description }) => !description.retired)
    .flatMap((known) => [known, lookUp(`${known.type}HitlTool`) ?? []].flat())
    .map(entryOf));
}

const WEIGHTS = { name: 4, wholeLabel: 2, alias: 3, startOfName: 2, topic: 1.5 };

function weightOf(word: string, { name, aliases, topics }: Entry): number {
  if (name.includes(word)) return WEIGHTS.name;
  if (aliases.includes(word)) return WEIGHTS.alias;
  if (word.length > 2 && name.some((own) => own.startsWith(word))) return WEIGHTS.startOfName;
  return topics.includes(word) ? WEIGHTS.topic : 0;
}

function takes({ description }: KnownType, kind: string): boolean {
  return description.inputs.sets.some(({ ports }) => ports.some((port) => port.kind === kind));
}

/** The types that best fit some words: by their names, then their aliases, then their operations and categories. */
export function searchTypes(asked: string, limit: number): KnownType[] {
  // By itself, "up" finds ClickUp.
  const query = asked.replace(/\blooks? up\b/gi, 'lookup');
  const words = stemsOf(query);
  const whole = wordsOf(query);
  const task = words.filter((word) => !MODEL_WORDS.includes(word));
  const sumOf = (some: readonly string[], entry: Entry): number =>
    some.reduce((sum, word) => sum + weightOf(word, entry), 0);
  const scoreOf = (entry: Entry): number => {
    const { known, label } = entry;
    const labelCovered = label.filter((word) => whole.includes(word)).length / (label.length || 1);
    const score = sumOf(words, entry) + labelCovered * WEIGHTS.wholeLabel;
    if (task.length === words.length || !takes(known, 'ai_languageModel')) return score;
    // A task "with a model" is for a node that a model is attached to.
    const rank = GENERAL.indexOf(known.type);
    const fit = Math.max(sumOf(task, entry), rank < 0 ? 0 : WEIGHTS.alias - rank);
    return Math.max(score, fit > 0 ? fit + WEIGHTS.name : 0);
  };
  return index()
    .map((entry) => ({ entry, score: scoreOf(entry) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .slice(0, limit)
    .map(({ entry }) => entry.known);
}

/** The types that can have an input of this kind, the most general first. */
export function typesThatTake(kind: string): string[] {
  const types = index().flatMap(({ known }) =>
    known.variant === 'node' && takes(known, kind) ? known.type : [],
  );
  return [...new Set([...GENERAL.filter((type) => types.includes(type)), ...types])];
}
