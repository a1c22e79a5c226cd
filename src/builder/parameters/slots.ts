import type { KnownType } from '../../nodes/catalog/catalog.ts';
import { SLOTS, type Slot } from '../settings.ts';

/** The places where a type can be attached to another node, under any of its settings. */
export function slotsFor({ variant, description }: KnownType): Slot[] {
  if (variant !== 'node') return ['tools'];
  const kinds = description.outputs.sets.flatMap(({ ports }) => ports.map(({ kind }) => kind));
  return (Object.keys(SLOTS) as Slot[]).filter((slot) => kinds.includes(SLOTS[slot]));
}
