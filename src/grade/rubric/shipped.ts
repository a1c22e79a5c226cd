import { EXIT_CHECK_JSON } from '../../lesson/rubric.generated.ts';
import type { Rubric } from './rubric.ts';

/** The rubric that is used when none is given. The tests hold it to its model answer. */
export const shippedRubric = (): Rubric => JSON.parse(EXIT_CHECK_JSON) as Rubric;
