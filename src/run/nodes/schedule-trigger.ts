import { BASE } from '../../export/workflow.ts';
import { loadLuxon } from '../n8n-logic.ts';
import type { Execute, Executors } from '../state.ts';
import { SERVER, timeZoneOf } from '../time-zone.ts';

const FIELDS = {
  timestamp: "yyyy-MM-dd'T'HH:mm:ss.SSSZZ",
  'Readable time': 'h:mm:ss a',
  'Day of week': 'cccc',
  Year: 'yyyy',
  Month: 'LLLL',
  'Day of month': 'dd',
  Hour: 'HH',
  Minute: 'mm',
  Second: 'ss',
};

const ORDINALS: Record<string, string> = { one: 'st', two: 'nd', few: 'rd', other: 'th' };

const scheduleTrigger: Execute = ({ run }) => {
  // Loaded here, since few runs start with a schedule.
  const { DateTime } = loadLuxon();
  const zone = timeZoneOf(run.workflow);
  const now = DateTime.fromMillis(run.meter.now()).setZone(zone).setLocale(SERVER.locale);
  const json = Object.fromEntries(
    Object.entries(FIELDS).map(([name, format]) => [name, now.toFormat(format)]),
  );
  const ordinal = ORDINALS[new Intl.PluralRules('en-US', { type: 'ordinal' }).select(now.day)];
  json['Readable time'] = json['Readable time']!.toLowerCase();
  json['Readable date'] = `${json.Month} ${now.day}${ordinal} ${json.Year}, ${json['Readable time']}`;
  json.Timezone = `${zone} (UTC${now.toFormat('ZZ')})`;
  return [[{ json }]];
};

export default { [`${BASE}scheduleTrigger`]: scheduleTrigger } satisfies Executors;
