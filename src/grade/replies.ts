// What the scripted model answers.
import type { Source } from './source.ts';

/** They differ from each other and from the lesson's sentence, so that a swapped or typed-in value shows. */
export const PROSE = [
  'Probably worth keeping, as far as I can tell.',
  'Sorry, here is my answer in plain words again.',
] as const;

export const PROSE_TWICE = 'prose on both attempts';

const CATEGORIES = new Map<unknown, readonly [string, string]>([
  ['lab_paper', ['relevant', 'not_relevant']],
  ['company_email', ['delivery', 'procurement']],
]);

export function isLessonProfile(profile: string | undefined): boolean {
  return CATEGORIES.has(profile);
}

export interface TriageRecord {
  readonly item_id: string;
  readonly summary: string;
  readonly category: string;
  readonly review_required: boolean;
}

export interface ValidReply {
  readonly kind: string;
  readonly record: TriageRecord;
  readonly text: string;
}

const SUMMARY = 'The record holds a request and gives no finding.';

function summaryOf(length: number): string {
  return `${'The record is invented. '.repeat(20).slice(0, length - 2)}s.`;
}

/** A plain one first. Together they use each category, both flags, and both ends of the summary's length. */
export function validReplies({ id, profile }: Source): [ValidReply, ...ValidReply[]] {
  const reply = (kind: string, change: Partial<TriageRecord>, indent = 0): ValidReply => {
    const record = {
      item_id: id,
      summary: SUMMARY,
      category: 'needs_review',
      review_required: true,
      ...change,
    };
    const text = JSON.stringify(record, indent ? Object.keys(record).sort() : null, indent);
    return { kind, record, text };
  };
  const [usual, other] = CATEGORIES.get(profile) ?? [];
  // `needs_review` is the one category that a profile of the student's own is likely to have.
  if (!usual || !other) return [reply('a valid reply', {})];
  return [
    reply('a valid reply', { category: usual, review_required: false }),
    reply(
      'a valid reply (needs_review, a summary of 20 characters, fields in another order)',
      { summary: summaryOf(20) },
      2,
    ),
    reply(`a valid reply (${other}, a summary of 240 characters)`, {
      category: other,
      summary: summaryOf(240),
    }),
  ];
}

export interface BadReply {
  readonly kind: string;
  readonly text: string;
}

/** Each breaks the lesson's contract in one way. */
export function badReplies(source: Source): BadReply[] {
  const [{ record, text }] = validReplies(source);
  const changed = (change: object): string => JSON.stringify({ ...record, ...change });
  const foreign = [...CATEGORIES].find(([profile]) => profile !== source.profile)![1][0];
  const replies: Record<string, string | false> = {
    'an empty reply': '',
    'JSON in a Markdown fence': `\`\`\`json\n${text}\n\`\`\``,
    'JSON after prose': `This is the record: ${text}`,
    'JSON before prose': `${text} I hope it helps.`,
    'JSON that is cut short': text.slice(0, -1),
    'a list in place of an object': `[${text}]`,
    'an extra field': changed({ forward_to: 'all staff' }),
    'a missing field': changed({ review_required: undefined }),
    'an empty item_id': changed({ item_id: '' }),
    'an item_id of null': changed({ item_id: null }),
    'another item_id': changed({ item_id: `${source.id}9` }),
    'a summary of 19 characters': changed({ summary: summaryOf(19) }),
    'a summary of 241 characters': changed({ summary: summaryOf(241) }),
    'a summary that is a number': changed({ summary: 42 }),
    'an invented category': changed({ category: 'send_at_once' }),
    'a category in capitals': changed({ category: record.category.toUpperCase() }),
    'a category with more after it': changed({ category: `${record.category}_or_not` }),
    'a part of a category': changed({ category: record.category.slice(0, -1) }),
    'a category of the other profile': isLessonProfile(source.profile) && changed({ category: foreign }),
    'review_required as text': changed({ review_required: 'true' }),
    'needs_review without review_required': changed({ category: 'needs_review', review_required: false }),
  };
  return Object.entries(replies).flatMap(([kind, text]) => (text === false ? [] : { kind, text }));
}
