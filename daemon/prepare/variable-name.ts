/** `NAME=`, `name: ` or `"name":"` at the end of some JSON text. In `user:password` the first word is no name. */
const ASSIGNMENT = /(?<![\w./-])-{0,2}([A-Za-z_][\w.-]{1,63})(?: *= *|: +|\\?["']: *)(?:\\?["'])?(?:Bearer )?$/;
const LOOK_BACK = 96;

/**
 * The variable whose value `secret` is in the JSON text `given`. A result is otherwise not kept, so a name has to have
 * outlasted the redaction, and must not look like a token.
 */
export function variableOf(secret: string, given: string, redacted: string): string | undefined {
  const at = given.indexOf(JSON.stringify(secret).slice(1, -1));
  const before = given.slice(Math.max(at - LOOK_BACK, 0), Math.max(at, 0)).replace(/\\[nrt]/g, "\n");
  const name = ASSIGNMENT.exec(before)?.[1];
  return name !== undefined && name.replace(/\D/g, "").length <= 2 && redacted.includes(name) ? name : undefined;
}
