// `env()` gives a placeholder, which is text. It may be carried into an export, and not be computed with.
import { VALUE_PLACEHOLDER } from '../../export/placeholders.ts';
import { refusal, useText } from './deferred.ts';

const WHOLE_PLACEHOLDER = new RegExp(`^${VALUE_PLACEHOLDER.source}$`);

/** The name that was given to `env()`, if the value is what that gave. */
export function environmentName(value: unknown): string | undefined {
  const name = typeof value === 'string' && value[0] === '_' ? WHOLE_PLACEHOLDER.exec(value)?.[1] : undefined;
  return name?.includes('__') ? undefined : name;
}

export function checkEnvironmentValue(value: unknown, use: string): void {
  const name = environmentName(value);
  if (name)
    throw refusal(
      `env('${name}') has no value until \`push\` fills it in, so ${useText(use)} cannot work on it during the build. Give the result a value of its own in the config, or write it in js\`…\``,
    );
}
