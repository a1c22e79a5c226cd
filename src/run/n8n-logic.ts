// What the runner takes from n8n's own package. Loading it takes longer than a run, and most runs need none of it.
import { createRequire } from 'node:module';

type Logic = typeof import('n8n-workflow/dist/cjs/errors/node-api.error.js') &
  typeof import('n8n-workflow/dist/cjs/node-parameters/filter-parameter.js') &
  typeof import('n8n-workflow/dist/cjs/type-validation.js') &
  typeof import('n8n-workflow/dist/cjs/utils.js');

/** The package's own entry takes twice as long to load as these, and brings its evaluator with it. */
const MODULES = ['errors/node-api.error', 'node-parameters/filter-parameter', 'type-validation', 'utils'];

let loaded: Logic | undefined;

/** A run's time limit can cut the loading short for good, so a process that runs several workflows calls it first. */
export function loadN8nLogic(): Logic {
  const load = (name: string): object => createRequire(import.meta.url)(`n8n-workflow/dist/cjs/${name}.js`);
  return (loaded ??= Object.assign({}, ...MODULES.map(load)) as Logic);
}
