import { BASE } from '../../export/workflow.ts';
import { setting } from '../settings.ts';
import type { Executors, Ports, Turn } from '../state.ts';

export function limit(turn: Turn): Ports {
  const { items } = turn;
  const most = Math.min(Number(setting(turn, 'maxItems')), items.length);
  return [setting(turn, 'keep') === 'firstItems' ? items.slice(0, most) : items.slice(items.length - most)];
}

export default { [`${BASE}limit`]: limit } satisfies Executors;
