/** A job that cannot be done for a reason that the user can mend. It is shown as its message, with no stack. */
export class UserError extends Error {
  override name = 'UserError';
}

/** What to tell the user of an error that is no bug. Only someone's code has no limit on its depth but the stack. */
export function refusalOf(error: unknown): string | undefined {
  if (error instanceof UserError) return error.message;
  const isOverflow = error instanceof RangeError && error.message.includes('call stack');
  return isOverflow ? 'the workflow holds code that is nested too deeply to check' : undefined;
}
