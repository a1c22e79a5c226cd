// The record that a student typed in or pinned, and the values that a rubric's <placeholders> stand for.
import { personalSignsIn } from '../analysis/personal-text.ts';
import { isObject, type Json, type JsonObject } from '../common/json.ts';
import type { Step } from '../run/types.ts';
import { filledIn } from '../scenario/examples.ts';
import type { Rubric } from './rubric/rubric.ts';
import type { Remark } from './topics.ts';

type Items = Pick<Step, 'node' | 'outputs'>;

/** An item's own texts and numbers, and then those one level down, as in a webhook's `body`. */
export function plainFieldsOf(item: JsonObject): [name: string, value: string | number][] {
  return [item, ...Object.values(item).filter(isObject)]
    .flatMap((holder) => Object.entries(holder))
    .filter(
      (field): field is [string, string] => /^(?:string|number)$/.test(typeof field[1]) && field[1] !== '',
    );
}

/** The rubric's first field identifies a record, so an item without it holds none. */
export function recordsIn({ record = {} }: Rubric, { outputs }: Items): JsonObject[] {
  return outputs.flat().flatMap((item): JsonObject[] => {
    const fields = plainFieldsOf(item);
    const found = Object.entries(record).map(([field, { looksLike, named }]) => {
      const entry =
        fields.find(([name]) => name === field) ??
        fields.find(([, value]) => looksLike && RegExp(looksLike).test(`${value}`.slice(0, 200))) ??
        fields.find(([name, value]) => named && typeof value === 'string' && RegExp(named, 'i').test(name));
      return [field, entry?.[1]] as const;
    });
    const key = found[0]?.[1];
    return key === undefined || `${key}`.includes('{{')
      ? []
      : [Object.fromEntries(found.filter(([, value]) => value !== undefined))];
  });
}

export const keyOf = (record: JsonObject | undefined): Json | undefined => Object.values(record ?? {})[0];

/** The record as it last appears in some steps. */
export function recordIn(rubric: Rubric, steps: readonly Items[]): JsonObject | undefined {
  const records = steps.flatMap((step) => recordsIn(rubric, step).slice(0, 1));
  const same = records.filter((record) => keyOf(record) === keyOf(records.at(-1)));
  return same.length > 0 ? (Object.assign({}, ...same) as JsonObject) : undefined;
}

export function samplesOf({ record = {} }: Rubric): JsonObject {
  return Object.fromEntries(Object.entries(record).map(([field, { sample }]) => [field, sample]));
}

/** A field that the student's record lacks is empty, and so is not judged. Without a record, nothing fits the samples. */
export function valuesFor(rubric: Rubric, record = samplesOf(rubric)): JsonObject {
  const fields = Object.keys(rubric.record ?? {});
  const own = Object.fromEntries(fields.map((field) => [field, record[field] ?? '']));
  const variant = rubric.variants?.find((entry) =>
    fields.every((field) => (entry[field] ?? own[field]) === own[field]),
  );
  return Object.entries(variant ?? {}).reduce<JsonObject>(
    (values, [name, value]) => ({ ...values, [name]: filled(value, values) }),
    own,
  );
}

/** As an example's cells are filled in. Under `expect` they are compared as text. */
export function filled<T>(template: T, cells: JsonObject, as: 'input' | 'expect' = 'input'): T {
  const { scenario, mistakes } = filledIn({ name: '', [as]: template }, { place: 'the rubric', cells });
  if (mistakes[0]) throw new Error(mistakes[0].message);
  return scenario[as] as T;
}

/** Only the field that is to be invented is read, or an item's longest text, since students note their own name too. */
export function personalRemarks({ record = {} }: Rubric, steps: readonly Items[]): Remark[] {
  const field = Object.keys(record).find((name) => record[name]!.invented);
  for (const { node, outputs } of field ? steps : []) {
    for (const item of outputs.flat()) {
      const fields = plainFieldsOf(item).sort(([, a], [, b]) => `${b}`.length - `${a}`.length);
      const [name, text = ''] = fields.find(([name]) => name === field) ?? fields[0] ?? [];
      const signs = personalSignsIn(`${text}`).join(', ');
      if (signs)
        return [
          { topic: 'real-record', message: `${name} in "${node}" holds what looks like ${signs}`, node },
        ];
    }
  }
  return [];
}
