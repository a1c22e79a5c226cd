import { idleSettings } from '../project/idle-settings.ts';
import { readSettings } from '../project/settings.ts';
import { tell } from './output.ts';

export function warnOfIdleSettings(exports: readonly string[]): void {
  for (const notice of idleSettings(readSettings(), exports)) tell(`warning: ${notice}`);
}
