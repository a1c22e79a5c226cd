import { workerData } from 'node:worker_threads';
import { useCodeCache } from '../code-cache.ts';

useCodeCache();

void import('./helper.ts').then(({ help }) => help(...(workerData as Parameters<typeof help>)));
