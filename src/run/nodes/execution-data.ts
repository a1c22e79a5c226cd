import { BASE } from '../../export/workflow.ts';
import { setting } from '../settings.ts';
import type { Executors } from '../state.ts';
import { eachItem } from './each-item.ts';

/** What it saves shows only in n8n's list of executions. An expression in it can still fail. */
export default {
  [`${BASE}executionData`]: (turn) => [
    eachItem(turn, (item, index) => {
      setting(turn, 'dataToSave', index);
      return item;
    }),
  ],
} satisfies Executors;
