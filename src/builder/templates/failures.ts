import { relative, resolve } from 'node:path';
import { maskOfSecretsIn } from '../../analysis/secrets/mask.ts';
import { groupBy } from '../../common/group-by.ts';
import { UserError } from '../../common/user-error.ts';
import { Refusal } from '../guard/deferred.ts';
import { packageIn } from '../guard/packages.ts';
import { LoadError } from './load.ts';

export interface Failure {
  readonly template: string;
  /** The fault is in a file that the template imports. */
  readonly isImported: boolean;
  /** The file with the fault, and its line if that is known. */
  readonly place: string;
  /** With no secret that it may quote. */
  readonly message: string;
}

export function failureOf(template: string, thrown: unknown): Failure {
  const {
    cause,
    file: running,
    loaded = [],
  } = thrown instanceof LoadError ? thrown : { file: template, cause: thrown };
  const { message = String(cause), stack = '' } = cause instanceof Error ? cause : {};
  const refused = refusedAt(cause, loaded);
  const file = refused?.file ?? running;
  const line = refused?.line ?? (cause instanceof UserError ? undefined : lineIn(stack, file));
  return {
    template,
    isImported: resolve(file) !== resolve(template),
    place: [relative('.', file), line].filter(Boolean).join(':'),
    message:
      maskOfSecretsIn(message)(message.split('\nRequire stack:')[0]!.trim()) + noteOn(refused?.inPackage),
  };
}

function noteOn(inPackage: string | undefined): string {
  return inPackage
    ? `\n  It happens inside ${inPackage}, which looks at what it is given. To only pass fields on, write them out, as in { a: item.a }.`
    : '';
}

function lineIn(stack: string, file: string): string | undefined {
  return stack.split(`${resolve(file)}:`)[1]?.match(/^\d+/)?.[0];
}

/** The innermost line of the user's own files that misused a field, and the package that it did so through. */
function refusedAt(
  error: unknown,
  files: readonly string[],
): { file: string; line: string; inPackage?: string } | undefined {
  if (!(error instanceof Error)) return undefined;
  if (!(error instanceof Refusal)) return refusedAt(error.cause, files);
  const frames = ((error.cause instanceof Error ? error.cause : error).stack ?? '').split('\n');
  return frames.flatMap((frame, depth) =>
    files.flatMap((file) => {
      const line = lineIn(frame, file);
      return line ? { file, line, inPackage: packageIn(frames.slice(0, depth).join('\n')) } : [];
    }),
  )[0];
}

/** Each fault once, however many templates share it. */
export function failureTexts(failures: readonly Failure[]): string[] {
  return [...groupBy(failures, ({ message }) => message)].map(([message, alike]) => {
    const places = [...new Set(alike.map(({ place }) => place))].join(', ');
    const stopped = alike.filter(({ isImported }) => isImported).map(({ template }) => template);
    return `${places}: ${message}${stopped.length > 0 ? `\n  It stops ${stopped.join(', ')}.` : ''}`;
  });
}
