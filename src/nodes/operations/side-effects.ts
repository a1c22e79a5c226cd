// Triggers and reads that change something outside n8n. Each entry follows the node's source in n8n.
import { BASE, LANGCHAIN } from '../../export/workflow.ts';
import type { Action, Setting } from './table.ts';

export interface SideEffect {
  readonly action: Action;
  /** Completes a sentence that starts with the node's name. */
  readonly does: string;
  /** The parameter that decides it, where one does. */
  readonly keys?: readonly string[];
  /** The value of that parameter with which it does not happen. */
  readonly unless?: string | false;
}

const CONSUMES: SideEffect = { action: 'other', does: 'takes each message off its queue' };
const DELETES_SUBSCRIPTION = {
  action: 'delete',
  does: 'deletes the subscription that is already there',
  unless: false,
} as const;
const CREATES_STORE: SideEffect = {
  action: 'prepare',
  does: 'creates its table or collection if that is missing',
};

const SIDE_EFFECTS: readonly (readonly [type: string, SideEffect])[] = [
  [`${BASE}amqpTrigger`, CONSUMES],
  [`${BASE}rabbitmqTrigger`, CONSUMES],
  [`${BASE}kafkaTrigger`, { action: 'other', does: 'marks each message as consumed for its consumer group' }],
  [
    `${BASE}emailReadImap`,
    { action: 'prepare', does: 'marks each email as read', keys: ['postProcessAction'], unless: 'nothing' },
  ],
  [
    `${BASE}postgresTrigger`,
    {
      action: 'other',
      does: 'installs a trigger and a function in the database',
      keys: ['triggerMode'],
      unless: 'listenTrigger',
    },
  ],
  [`${BASE}getResponseTrigger`, { ...DELETES_SUBSCRIPTION, keys: ['options', 'delete'] }],
  [`${BASE}stravaTrigger`, { ...DELETES_SUBSCRIPTION, keys: ['options', 'deleteIfExist'] }],
  [
    `${LANGCHAIN}microsoftAgent365Trigger`,
    {
      action: 'other',
      does: "lets its model use Microsoft's tools for mail, calendars and files",
      keys: ['useMcpTools'],
      unless: false,
    },
  ],
  [
    `${LANGCHAIN}microsoftAgent365Trigger`,
    { action: 'send', does: "sends its model's reply through Microsoft 365" },
  ],
  ...`chatHubVectorStorePGVector chatHubVectorStoreQdrant vectorStoreChromaDB vectorStoreMongoDBAtlas vectorStoreOracleDBVector
    vectorStorePGVector vectorStoreQdrant vectorStoreZep vectorStoreZepLoad`
    .split(/\s+/)
    .map((name) => [LANGCHAIN + name, CREATES_STORE] as const),
];

export const TYPES_WITH_SIDE_EFFECTS: ReadonlySet<string> = new Set(SIDE_EFFECTS.map(([type]) => type));

export function sideEffectOf(type: string, setting: Setting): SideEffect | undefined {
  if (!TYPES_WITH_SIDE_EFFECTS.has(type)) return undefined;
  const happens = ({ keys, unless }: SideEffect): boolean => !keys || (setting(...keys) ?? false) !== unless;
  return SIDE_EFFECTS.find(([owner, effect]) => owner === type && happens(effect))?.[1];
}
