import { setFlagsFromString } from 'node:v8';

/**
 * Node 20's optimiser spends more time than a run over many workflows can win back, so this holds it to the hottest
 * functions. It reaches every thread, and V8 refuses saved bytecode after it, so call it once all code is loaded.
 */
export function restrainOptimiser(): void {
  if (process.versions.node.startsWith('20.'))
    setFlagsFromString('--no-turbo-inlining --interrupt-budget=800000');
}
