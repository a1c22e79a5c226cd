import { createRequire } from 'node:module';
import { runInNewContext } from 'node:vm';
import type * as N8n from 'n8n-workflow';
import { toPort, type ResolvePorts } from '../../src/nodes/catalog/condense.ts';
import type { Conditions, Port } from '../../src/nodes/catalog/description.ts';

const { NodeHelpers } = createRequire(import.meta.url)('n8n-workflow') as typeof N8n;

type Choice = string | number | boolean;

/**
 * Tabulates ports that n8n computes, by trying its expression on each version and each combination of the
 * choices that it reads. The expression comes from n8n's own package, never from an export.
 */
export const tabulatePorts: ResolvePorts = (description, side) => {
  const expression = (description[side] as string).trim().slice('={{'.length, -'}}'.length);
  const read = new Set([...expression.matchAll(/parameters?\??\.(\w+)/g)].map((match) => match[1]!));
  const choices = [...read].map((name) => [name, choicesFor(description, name)] as const);
  const fixed = choices.filter(([, values]) => values.length > 0);
  if (read.has(side)) return { sets: [{ ports: [] }], open: true }; // The user lists the ports.
  const combinations = fixed.reduce<Record<string, Choice>[]>(
    (sofar, [name, values]) =>
      sofar.flatMap((chosen) => values.map((value) => ({ ...chosen, [name]: value }))),
    [{}],
  );

  // n8n-workflow 2.11 cannot compare against a hidden parameter, which newer descriptions do.
  const settings = description.properties.filter(
    ({ displayOptions }) => !JSON.stringify(displayOptions ?? {}).includes('"includes"'),
  );
  const sets = new Map<string, { show: Conditions; ports: Port[] }>();
  for (const version of [description.version].flat()) {
    for (const chosen of combinations) {
      const node = { typeVersion: version };
      const parameters = NodeHelpers.getNodeParameters(settings, chosen, true, false, node, description);
      const listed = runInNewContext(expression, {
        $parameter: parameters,
        $nodeVersion: version,
      }) as string[];
      const ports = [...(listed ?? [])].map((port) => toPort(port));
      const shown = Object.entries(chosen).filter(([name]) => parameters?.[name] !== undefined);
      const key = JSON.stringify([shown, ports]);
      const show = { ...Object.fromEntries(shown.map(([name, value]) => [name, [value]])), '@version': [] };
      if (!sets.has(key)) sets.set(key, { show, ports });
      const versions = sets.get(key)!.show['@version']!;
      if (!versions.includes(version)) versions.push(version);
    }
  }

  const spelling = ({ ports }: { ports: Port[] }): string => JSON.stringify(ports);
  const all = [...sets.values()];
  const uses = (set: { ports: Port[] }): number =>
    all.filter((other) => spelling(other) === spelling(set)).length;
  const commonest = all.toSorted((a, b) => uses(b) - uses(a))[0]!;
  return {
    sets: [...all.filter((set) => spelling(set) !== spelling(commonest)), { ports: commonest.ports }],
    open: fixed.length < choices.length ? true : undefined,
  };
};

function choicesFor({ properties }: N8n.INodeTypeDescription, name: string): Choice[] {
  const values = properties
    .filter((property) => property.name === name)
    .flatMap(({ type, options }): Choice[] => {
      if (type === 'boolean') return [false, true];
      return type === 'options' ? (options as N8n.INodePropertyOptions[]).map(({ value }) => value) : [];
    });
  return [...new Set(values)];
}
