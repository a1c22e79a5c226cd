// What has changed since a saved result.
import { z } from 'zod';
import { own, type Json } from '../common/json.ts';
import { UserError } from '../common/user-error.ts';
import type { Change, FileReport, TestReport } from './report.ts';

const share = z.object({ count: z.number(), of: z.number() });

/** What is read of a result of version 1. Every later release must open it. */
const savedSchema = z.object({
  version: z.literal(1),
  files: z.array(
    z.object({
      path: z.string(),
      scenarios: z.array(
        z.object({
          name: z.string(),
          status: z.string(),
          example: z
            .object({ scenario: z.string(), id: z.string(), fields: z.record(z.string(), z.boolean()) })
            .optional(),
        }),
      ),
      evaluations: z.array(
        z.object({
          scenario: z.string(),
          passed: share,
          passAt: z.number(),
          fields: z.record(z.string(), share),
          sentToReview: share.nullable(),
          modelCalls: z.number(),
          retries: z.number(),
        }),
      ),
    }),
  ),
});

export type Saved = z.infer<typeof savedSchema> & { readonly path: string };

export function savedResult(path: string, json: Json): Saved {
  const { data } = savedSchema.safeParse(json);
  if (!data) throw new UserError(`${path} is no result that \`flowlatch test --save\` wrote`);
  return { ...data, path };
}

type Entry = Saved['files'][number]['scenarios'][number];

/** Examples with the same input are told apart by their order. */
function byKey(entries: readonly Entry[]): Map<string, Entry> {
  const seen = new Map<string, number>();
  return new Map(
    entries.map((entry) => {
      const key = entry.example ? `${entry.example.scenario}\n${entry.example.id}` : entry.name;
      seen.set(key, (seen.get(key) ?? 0) + 1);
      return [`${key}\n${seen.get(key)}`, entry];
    }),
  );
}

export function changesSince(saved: Saved, files: readonly FileReport[]): TestReport['since'] {
  const changes: Change[] = [];
  let compared = 0;
  for (const { path, scenarios } of files) {
    const earlier = byKey(saved.files.find((file) => file.path === path)?.scenarios ?? []);
    for (const [key, { name, status, example }] of byKey(scenarios)) {
      const before = earlier.get(key);
      if (!before || [status, before.status].includes('incomplete')) continue;
      compared++;
      const flipped = Object.entries(example?.fields ?? {}).filter(
        ([field, isRight]) => own(before.example?.fields ?? {}, field) === !isRight,
      );
      const whole = status === before.status ? [] : [[null, status === 'passed'] as const];
      for (const [field, isRight] of flipped.length > 0 ? flipped : whole)
        changes.push({ path, name, field, now: isRight ? 'right' : 'wrong' });
    }
  }
  const before = saved.files.flatMap(({ path, evaluations }) => evaluations.map((one) => ({ ...one, path })));
  return { path: saved.path, compared, changes, before };
}
