import type { Reads } from '../../expression/variables.ts';
import type { Item } from '../../state.ts';
import type { Numbered } from '../protocol.ts';
import { host } from './wall.ts';

/** Code gets the same object each time that it asks for an earlier node's item or list, and so sees its own edits. */
export function sharingItems(): Reads {
  const items = new Map<number, Item>();
  const lists = new Map<number, Item[]>();
  const listed = new Set<string>();
  const shared = ([id, item]: Numbered<Item>): Item => items.get(id) ?? items.set(id, item).get(id)!;
  const one = (found: Numbered<Item> | undefined): Item | undefined => found && shared(found);
  const output: Reads['output'] = (name, branch, run) => {
    const [id, list] = host.numberedOutput(name, branch, run);
    listed.add(name);
    return lists.get(id) ?? lists.set(id, list.map(shared)).get(id)!;
  };
  const own: Partial<Reads> = {
    output,
    ancestor: (...where) => one(host.numberedItem('ancestor', ...where)),
    positional: (...where) => one(host.numberedItem('positional', ...where))!,
    // A list that the code holds may have been sorted or shortened.
    outputItem: (name, index, branch, run) =>
      listed.has(name)
        ? output(name, branch, run).at(index)
        : one(host.numberedItem('outputItem', name, index, branch, run)),
  };
  return Object.setPrototypeOf(own, host) as Reads;
}
