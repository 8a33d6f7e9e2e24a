/** `failure`: calls are not being recorded, or the evidence is not safe. `warning`: it could come to that. */
export type Finding = { level: "ok"; message: string; fix?: undefined } | Problem;

export interface Problem {
  level: "warning" | "failure";
  message: string;
  fix: string;
}

export const ok = (message: string): Finding => ({ level: "ok", message });
export const warning = (message: string, fix: string): Problem => ({ level: "warning", message, fix });
export const failure = (message: string, fix: string): Problem => ({ level: "failure", message, fix });

/** The problems, or where there are none, what is well. */
export const orOk = (problems: Problem[], message: string): Finding[] =>
  problems.length > 0 ? problems : [ok(message)];
