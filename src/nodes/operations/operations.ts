import { BASE } from '../../export/workflow.ts';
import { readSql, type SqlDialect } from '../../script/sql.ts';
import { meaningOf, operationParameter } from './names.ts';
import { sideEffectOf } from './side-effects.ts';
import type { Action, EffectKind, Meaning, Setting } from './table.ts';
import { TYPE_EFFECTS } from './types.ts';

export interface OperationEffect {
  readonly kind: EffectKind;
  /** Given for the kind `act`. */
  readonly action?: Action;
  /** The parameter that decides it. Absent where the type does. */
  readonly keys?: readonly string[];
  /** What a trigger or a read changes. Completes a sentence that starts with the node's name. */
  readonly does?: string;
}

/** What a built-in type does with these settings, apart from its code and tools. Undefined where that is unknown. */
export function operationEffect(type: string, setting: Setting): OperationEffect | undefined {
  const effect = mainEffect(type, setting);
  const side = effect?.kind === 'act' ? undefined : sideEffectOf(type, setting);
  return side ? { kind: 'act', action: side.action, keys: side.keys, does: side.does } : effect;
}

const OTHER_TRIGGERS = new Set(['cron', 'emailReadImap', 'interval', 'webhook'].map((name) => BASE + name));

function mainEffect(type: string, setting: Setting): OperationEffect | undefined {
  if (type.endsWith('Trigger') || OTHER_TRIGGERS.has(type)) return { kind: 'none' };
  const sole = TYPE_EFFECTS.get(type);
  if (sole) return effectFor(sole);
  const selector = operationParameter(type);
  const operation = setting(selector);
  // The first Discord node has no operations, and could only post.
  if (operation === undefined && type === `${BASE}discord`) return effectFor('send');
  if (typeof operation !== 'string') return undefined;
  const named = meaningOf(type, setting('resource'), operation);
  const meaning = (named === 'publish' || named === 'send') && staysDraft(type, setting) ? 'prepare' : named;
  return meaning && effectFor(meaningOfQuery(type, operation, setting) ?? meaning, [selector]);
}

function effectFor(meaning: Meaning, keys?: readonly string[]): OperationEffect {
  const acts = meaning !== 'none' && meaning !== 'store' && meaning !== 'read' && meaning !== 'model';
  return acts ? { kind: 'act', action: meaning, keys } : { kind: meaning, keys };
}

/** WordPress and Ghost make a new post a draft unless its status says otherwise. */
function staysDraft(type: string, setting: Setting): boolean {
  if (type === `${BASE}microsoftOutlook`) return setting('options', 'saveAsDraft') === true;
  if (setting('operation') !== 'create') return false;
  if (type === `${BASE}medium`) return setting('additionalFields', 'publishStatus') === 'draft';
  const isBlog = type === `${BASE}wordpress` || type === `${BASE}ghost`;
  return isBlog && (setting('additionalFields', 'status') ?? 'draft') === 'draft';
}

const DIALECTS = new Map<string, SqlDialect>([
  [`${BASE}postgres`, 'postgres'],
  [`${BASE}timescaleDb`, 'postgres'],
  [`${BASE}mySql`, 'mysql'],
  [`${BASE}oracleDatabase`, 'other'],
]);

/** Where the operation runs the user's own query, the query decides. */
function meaningOfQuery(type: string, operation: string, setting: Setting): Meaning | undefined {
  if (operation !== 'executeQuery' && operation !== 'execute' && operation !== 'aggregate') return undefined;
  const query = setting('query') ?? setting('sqlQuery');
  if (typeof query !== 'string') return undefined;
  if (operation === 'aggregate') return /\$out\b|\$merge\b|^=\s*\{\{/.test(query) ? 'overwrite' : 'read';
  const { effect, holes } = readSql(query, DIALECTS.get(type));
  if (effect === 'unknown') return 'execute';
  // The value that fills a hole can hold any SQL.
  return effect === 'read' && holes.length > 0 ? 'other' : effect;
}
