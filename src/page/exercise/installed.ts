// Takes the place of `run/installed.ts`, and of the globals of Node that the runner and n8n's modules use.
import { Buffer } from 'buffer/';
import { GIVEN } from './given.ts';

export { Buffer };
export const process = { env: { TZ: 'UTC' }, versions: {} };

const loaded = new Map<number, { exports: unknown }>();

/** A module that was left out, such as one of Node's, is empty. */
function requireIn(at: number): (name: string) => unknown {
  return (name) => {
    const next = GIVEN.modules[at]!.needs[name];
    if (next === undefined) return {};
    if (!loaded.has(next)) {
      const module = { exports: {} };
      loaded.set(next, module);
      GIVEN.modules[next]!.run.call(
        module.exports,
        module,
        module.exports,
        requireIn(next),
        process,
        Buffer,
        globalThis,
      );
    }
    return loaded.get(next)!.exports;
  };
}

export const fromN8n = requireIn(0);

export const isBuiltin = (name: string): boolean => GIVEN.builtins.includes(name.replace(/^node:/, ''));

export const installedFile = (name: string): Buffer => Buffer.from(GIVEN.files[name]!, 'base64');
