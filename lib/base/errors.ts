/** A fault that the user can mend. Commands print its message as one line, with no stack trace. */
export class UserError extends Error {
  override name = "UserError";
}
