import { availableParallelism } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { MessageChannel, receiveMessageOnPort, Worker, type MessagePort } from 'node:worker_threads';
import type { Linted } from './file.ts';
import { restrainOptimiser } from './optimiser.ts';
import { MOST_WAITING, REPORTED, take, TAKEN, type Done, type LintQueue } from './queue.ts';

/** With fewer files than this, a thread saves little more than its start costs. */
const FILES_PER_THREAD = 50;
const MOST_THREADS = 4;

/** Lints files on this thread, with `lintHere`, and on as many others as pay. The results come in order. */
export async function* lintInThreads(
  job: Omit<LintQueue, 'progress'>,
  lintHere: (path: string) => Promise<Linted>,
): AsyncGenerator<Linted> {
  const { paths } = job;
  const queue = { ...job, progress: new Int32Array(new SharedArrayBuffer(8)) };
  const threads = Math.min(availableParallelism(), MOST_THREADS, Math.floor(paths.length / FILES_PER_THREAD));
  const helpers = Array.from({ length: threads - 1 }, () => startHelper(queue));
  if (helpers.length === 0) restrainOptimiser();
  const waiting = new Map<number, Linted>();
  try {
    for (let next = 0; next < paths.length;) {
      for (const { port } of helpers) {
        for (let got; (got = receiveMessageOnPort(port));) waiting.set(...(got.message as Done));
      }
      const result = waiting.get(next);
      if (result) {
        waiting.delete(next++);
        Atomics.store(queue.progress, REPORTED, next);
        Atomics.notify(queue.progress, REPORTED);
        yield result;
        continue;
      }
      // The file of a helper that died, of too little memory say, is linted here.
      const isOrphaned =
        helpers.some(({ hasFailed }) => hasFailed) && next < Atomics.load(queue.progress, TAKEN);
      const at = isOrphaned ? next : waiting.size < MOST_WAITING ? take(queue) : undefined;
      if (at === undefined) await sleep(1);
      else waiting.set(at, await lintHere(paths[at]!));
    }
  } finally {
    for (const { worker } of helpers) void worker.terminate();
  }
}

interface Helper {
  readonly worker: Worker;
  readonly port: MessagePort;
  hasFailed: boolean;
}

function startHelper(queue: LintQueue): Helper {
  const { port1, port2 } = new MessageChannel();
  const worker = new Worker(new URL('lint.worker.cjs', import.meta.url), {
    workerData: [queue, port2],
    transferList: [port2],
  });
  const helper = { worker, port: port1, hasFailed: false };
  worker.on('error', () => (helper.hasFailed = true));
  return helper;
}
