import type { JsonObject } from '../../common/json.ts';
import { UserError } from '../../common/user-error.ts';
import { BASE, type WorkflowNode } from '../../export/workflow.ts';
import { isIndex } from '../javascript.ts';
import { read } from '../scope.ts';
import type { Versioned } from '../settings.ts';
import type { Definition } from '../step.ts';
import { lastItemLostAt } from './loop-rounds.ts';
import { toCombination, toFilter, type FilterOptions, type Test } from './conditions.ts';

export const IF_VERSIONS = [2.2, 2, 2.1, 2.3] as const;
export const SWITCH_VERSIONS = [3.2, 3, 3.1, 3.3, 3.4] as const;

export interface IfOptions extends FilterOptions, Versioned<typeof IF_VERSIONS> {}

export interface SwitchOptions<Fallback extends boolean = boolean>
  extends FilterOptions, Versioned<typeof SWITCH_VERSIONS> {
  /** Adds the output `otherwise`, for the items that no case takes. n8n drops them if there is none. */
  readonly otherwise?: Fallback;
}

export interface LoopOptions {
  readonly batchSize?: number;
  /** Allows a round to send no item back, which ends the loop and skips its other batches. */
  readonly mayEndEarly?: boolean;
}

const COMPARING = ['ignoreCase', 'looseTypeValidation'];

/** The version of the rules for comparing, by the version of If, Filter (2.x) or Switch (3.x). */
const FILTER_VERSIONS: Record<number, number> = {
  2: 1,
  2.1: 1,
  2.2: 2,
  2.3: 3,
  3: 1,
  3.1: 1,
  3.2: 2,
  3.3: 2,
  3.4: 3,
};

/** Versions 2 and 3 keep "Convert types" among the options, and later ones beside them. */
function comparing(
  { ignoreCase, looseTypeValidation }: FilterOptions,
  version: number,
  options: JsonObject = {},
): JsonObject {
  return Number.isInteger(version)
    ? { options: { ...options, ignoreCase, looseTypeValidation } }
    : { looseTypeValidation, options: { ...options, ignoreCase } };
}

export function conditionNode(kind: 'if' | 'filter', given: unknown, options: IfOptions): Definition {
  const { version = IF_VERSIONS[0] } = options;
  return {
    type: BASE + kind,
    version,
    versions: IF_VERSIONS,
    options: [...COMPARING, ...(kind === 'if' ? ['true', 'false'] : [])],
    exits: kind === 'if' ? ['true', 'false'] : undefined,
    write(scope) {
      const test = toCombination(read<Test>(given, scope));
      const conditions = toFilter(test, { ...options, version: FILTER_VERSIONS[version] }, scope);
      return { parameters: { conditions, ...comparing(options, version) }, shape: scope.input };
    },
  };
}

export function switchNode(cases: Readonly<Record<string, unknown>>, options: SwitchOptions): Definition {
  const { version = SWITCH_VERSIONS[0], otherwise } = options;
  return {
    type: `${BASE}switch`,
    version,
    versions: SWITCH_VERSIONS,
    options: [...COMPARING, 'otherwise'],
    exits: [...Object.keys(cases), ...(otherwise ? ['otherwise'] : [])],
    write(scope) {
      checkCaseNames(Object.keys(cases), otherwise);
      let rows = 0;
      const values = Object.entries(cases).map(([outputKey, given], output) => {
        const test = toCombination(read<Test>(given, scope));
        const conditions = toFilter(test, { ...options, version: FILTER_VERSIONS[version] }, scope, rows);
        rows += test.tests.length;
        // The editor shows an output that has no name by its number.
        return outputKey === `${output}` ? { conditions } : { conditions, renameOutput: true, outputKey };
      });
      const fallback = otherwise ? { fallbackOutput: 'extra' } : {};
      return {
        parameters: { rules: { values }, ...comparing(options, version, fallback) },
        shape: scope.input,
      };
    },
  };
}

function checkCaseNames(names: readonly string[], otherwise: boolean | undefined): void {
  if (otherwise && names.includes('otherwise'))
    throw new UserError('"otherwise" names its last output: rename that case');
  const moved = names.length > 1 && names.find((name, at) => isIndex(name) && name !== `${at}`);
  if (moved)
    throw new UserError(
      `JavaScript sorts keys that are numbers, so its cases would not be tried in your order: rename ${moved}, such as to 'case ${moved}'`,
    );
}

export function loopNode({ batchSize, mayEndEarly }: LoopOptions): Definition {
  return {
    type: `${BASE}splitInBatches`,
    version: 3,
    options: ['batchSize', 'mayEndEarly'],
    check: mayEndEarly ? undefined : checkRounds,
    write: ({ input }) => ({ parameters: { batchSize, options: {} }, shape: input }),
  };
}

function checkRounds(loop: WorkflowNode): void {
  const lost = lastItemLostAt(loop);
  if (lost)
    throw new UserError(
      `node "${loop.name}": a round can lose its last item at "${lost.name}", and n8n then skips the other batches without an error. Lead every output back with backTo(), write a filter as if(), and give alwaysOutputData to a node that may find nothing. If the loop may stop there, give it mayEndEarly: true`,
    );
}
