import type { JsonObject } from '../../workflow/json.ts';
import { UserError } from '../../workflow/user-error.ts';
import { BASE } from '../../workflow/workflow.ts';
import { read } from '../scope.ts';
import type { Versioned } from '../settings.ts';
import type { Definition } from '../step.ts';
import { toCombination, toFilter, type FilterOptions, type Test } from './conditions.ts';

export interface IfOptions extends FilterOptions, Versioned<2 | 2.1 | 2.2 | 2.3> {}

export interface SwitchOptions<Fallback extends boolean = boolean>
  extends FilterOptions, Versioned<3 | 3.1 | 3.2 | 3.3 | 3.4> {
  /** Adds the output `otherwise`, for the items that no case takes. n8n drops them if there is none. */
  readonly otherwise?: Fallback;
}

export interface LoopOptions {
  readonly batchSize?: number;
}

const COMPARING = ['version', 'ignoreCase', 'looseTypeValidation'];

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
  const { version = 2.2 } = options;
  return {
    type: BASE + kind,
    version,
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
  const { version = 3.2, otherwise } = options;
  return {
    type: `${BASE}switch`,
    version,
    options: [...COMPARING, 'otherwise'],
    exits: [...Object.keys(cases), ...(otherwise ? ['otherwise'] : [])],
    write(scope) {
      if (otherwise && Object.hasOwn(cases, 'otherwise'))
        throw new UserError('"otherwise" names its last output: rename that case');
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

export function loopNode({ batchSize }: LoopOptions): Definition {
  return {
    type: `${BASE}splitInBatches`,
    version: 3,
    options: ['batchSize'],
    write: ({ input }) => ({ parameters: { batchSize, options: {} }, shape: input }),
  };
}
