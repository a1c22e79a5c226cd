import { setFlagsFromString } from 'node:v8';

/**
 * V8 starts to optimise QuickJS after a few lines of code, which takes longer than a run, and holds up the exit.
 * This makes it wait for code that is really busy. V8 refuses saved bytecode after it, so call it once all is loaded.
 */
export function delaySandboxOptimiser(): void {
  setFlagsFromString('--wasm-tiering-budget=2000000000');
}
