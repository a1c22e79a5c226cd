import { BASE, LANGCHAIN } from '../../export/workflow.ts';
import { lookUp } from './catalog.ts';

/** Puts the package before a built-in type that is written without it. */
export function fullType(written: string): string {
  return [BASE + written, LANGCHAIN + written].find((full) => lookUp(full)) ?? written;
}
