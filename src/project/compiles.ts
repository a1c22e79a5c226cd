import { Script } from 'node:vm';

/** Whether V8 accepts a script, for `lendCompiler`. It is compiled and dropped, never run. */
export function compiles(text: string): boolean {
  try {
    return !!new Script(text);
  } catch {
    return false;
  }
}
