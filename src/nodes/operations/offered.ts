import { fact } from '../../common/fact.ts';
import { descriptionsOf, lookUp, type KnownType } from '../catalog/catalog.ts';
import { defaultOf, type Parameter } from '../catalog/description.ts';
import { operationParameter } from '../operations/names.ts';
import { operationEffect } from './operations.ts';

/** The operations of every version of a type, spelt as `operationOf` spells a node's. */
export function operationsOf(written: string): string[] {
  const type = lookUp(written)?.type ?? written;
  const choices = (declared: readonly Parameter[]): string[] =>
    declared.flatMap((one) => one.options ?? [defaultOf(one)]).filter((choice) => typeof choice === 'string');
  const spellings = descriptionsOf(type).flatMap(({ parameters }) => {
    const resources = choices(parameters.filter(({ name }) => name === 'resource'));
    const operations = parameters.filter(({ name }) => name === operationParameter(type));
    if (resources.length === 0) return choices(operations);
    return resources.flatMap((resource) => {
      const own = choices(operations.filter(({ show }) => show?.resource?.includes(resource) ?? true));
      return own.length > 0 ? own.map((operation) => `${resource}: ${operation}`) : resource;
    });
  });
  return [...new Set(spellings)];
}

/** Whether a service only answers questions, for an API key. Most such answers, like the weather, are the same for all. */
export const isLookUpService: (known: KnownType) => boolean = fact(({ type, description }) => {
  const kinds = operationsOf(type).map((spelling) => {
    const [operation, resource] = spelling.split(': ').reverse();
    return operationEffect(type, (name) =>
      name === 'resource' ? resource : name === operationParameter(type) ? operation : undefined,
    )?.kind;
  });
  const signsIn = description.credentials?.some(({ name }) => /OAuth/.test(name));
  return !signsIn && kinds.length > 0 && kinds.every((kind) => kind === 'read');
});
