import { BASE } from '../export/workflow.ts';
import type { KnownType } from './catalog/catalog.ts';

/** A sheet's columns have only names, so the cells that a node writes say all that there is to say about them. */
export function hasUntypedColumns({ type }: KnownType): boolean {
  return type === `${BASE}googleSheets`;
}
