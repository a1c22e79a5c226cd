import { BASE } from '../../export/workflow.ts';
import type { Execute, Executors } from '../state.ts';

export const passOn: Execute = ({ items }) => [items];

export default { [`${BASE}noOp`]: passOn, [`${BASE}manualTrigger`]: passOn } satisfies Executors;
