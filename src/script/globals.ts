import { analyze } from 'eslint-scope';
import { KEYS } from 'eslint-visitor-keys';
import { fact } from '../common/fact.ts';
import { syntaxOf, type Script } from './script.ts';
import { walk, type Place, type Tree } from './tree.ts';

/** Where each name is used as a variable, whether the script declares it or not. */
const variablesOf = fact((script: Script) => {
  const places = new Map<string, Place[]>();
  const { tree } = syntaxOf(script);
  if (!tree) return places;
  walk(tree, (place) => {
    if (place.tree.type !== 'Identifier' || isLabel(place)) return;
    if (!places.get(place.tree.name)?.push(place)) places.set(place.tree.name, [place]);
  });
  return places;
});

/** Where the script uses or declares a variable of this name, in any scope. */
export function placesOf(script: Script, name: string): readonly Place[] {
  return variablesOf(script).get(name) ?? [];
}

const SCOPE_OPTIONS = { ecmaVersion: 2026, ignoreEval: true, childVisitorKeys: KEYS } as Parameters<
  typeof analyze
>[1];

/** The identifiers that refer to nothing which the script declares. */
const undeclaredOf = fact((script: Script) => {
  const root = syntaxOf(script).tree!;
  // eslint-scope reads `range`. Few scripts get here, so the parser is spared an array for every node.
  walk(root, ({ tree }) => {
    tree.range = [tree.start!, tree.end!];
  });
  const { globalScope } = analyze(root as Parameters<typeof analyze>[0], SCOPE_OPTIONS);
  return new Set(globalScope?.through.map(({ identifier }) => identifier as Tree));
});

/** Where the script uses one of n8n's or JavaScript's names, and not a variable of its own that hides it. */
export function usesOf(script: Script, name: string): readonly Place[] {
  if (!script.text.includes(name) && !script.text.includes('\\u')) return [];
  const places = placesOf(script, name);
  // Resolving scopes is slow, and only a script that might declare the name needs it.
  return places.some(mightDeclare) ? places.filter(({ tree }) => undeclaredOf(script).has(tree)) : places;
}

function isLabel({ parent, key }: Place): boolean {
  if (key === 'property' || key === 'key') return !(parent!.tree as { computed?: boolean }).computed;
  return key === 'label' || key === 'meta';
}

function mightDeclare({ parent, key }: Place): boolean {
  const { type } = parent!.tree;
  if (key === 'value') return parent!.parent!.tree.type === 'ObjectPattern';
  if (key === 'left') return type === 'AssignmentPattern';
  return (
    key === 'id' || key === 'params' || key === 'param' || type === 'ArrayPattern' || type === 'RestElement'
  );
}
