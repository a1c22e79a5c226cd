import { setFlagsFromString } from 'node:v8';
import { workerData } from 'node:worker_threads';
import { useCodeCache } from './code-cache.ts';

useCodeCache();

void import('./lint-helper.ts').then(({ help }) => {
  // Node 20's optimiser spends more time than a run can win back, on cores that are all linting, so it is held to
  // the hottest functions. The flags reach every thread, and V8 would refuse saved bytecode after them.
  if (process.versions.node.startsWith('20.'))
    setFlagsFromString('--no-turbo-inlining --interrupt-budget=800000');
  return help(...(workerData as Parameters<typeof help>));
});
