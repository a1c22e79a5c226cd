import { setFlagsFromString } from 'node:v8';
import { workerData } from 'node:worker_threads';
import { useCodeCache } from './code-cache.ts';

useCodeCache();

void import('./lint-helper.ts').then(({ help }) => {
  // Inlining takes V8's optimiser longer than a run lasts, on cores that are all linting. The flag holds for every
  // thread, and V8 would refuse saved bytecode after it.
  setFlagsFromString('--no-turbo-inlining');
  return help(...(workerData as Parameters<typeof help>));
});
