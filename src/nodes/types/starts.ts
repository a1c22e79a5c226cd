// The triggers that no outsider sets off.
import { EMPTY_OBJECT } from '../../script/values/objects.ts';
import { object, UNKNOWN } from '../../script/values/value.ts';
import { core, own, ownFields } from '../decoding/decoder.ts';

const TIME = object(
  'timestamp,Readable date,Readable time,Day of week,Year,Month,Day of month,Hour,Minute,Second,Timezone'
    .split(',')
    .map((name) => [name, UNKNOWN]),
);

export default [
  // Start is the manual trigger of exports from before n8n 1.
  ...core('manualTrigger start', () => ({
    trigger: { kind: 'manual' },
    output: own(EMPTY_OBJECT),
    count: 'one',
    files: [],
  })),
  ...core('scheduleTrigger', () => ({ trigger: { kind: 'schedule' }, output: own(TIME), files: [] })),
  ...core('errorTrigger', (node) => ({ output: ownFields(node, 'execution trigger workflow') })),
  ...core('cron interval', () => ({ trigger: { kind: 'schedule' }, files: [] })),
];
