/** A job that cannot be done for a reason that the user can mend. It is shown as its message, with no stack. */
export class UserError extends Error {
  override name = 'UserError';
}
