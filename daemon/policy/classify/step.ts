import type { ActionKind, EgressClass } from "../../../receipt/types.ts";
import type { FileChange } from "../classification.ts";
import type { Found } from "../effects.ts";
import { resolvePath, usualSpelling } from "../places.ts";
import type { Invocation } from "../shell/invocation.ts";
import type { Source } from "./sources.ts";

/** One command, or another action as if it were one, with what the user's rules can match on. */
export interface Step {
  kind: ActionKind;
  invocation: Invocation;
  egress: EgressClass[];
  hosts: string[];
  paths: string[];
}

export interface StepEffect extends Found {
  step: Step;
  /** Where the data that it acts on comes from. */
  sources: Source[];
}

export interface Written {
  step: Step;
  how: FileChange["how"];
  sources: Source[];
  /** Where the call itself says what the file will hold. */
  text?: string;
  /** What using it will do. */
  onUse?: Found;
}

export function pathsOf({ invocation: { cwd } }: Step, given: string[] = []): string[] {
  return given.filter((path) => path !== "-" && path !== "").map((path) => usualSpelling(resolvePath(cwd, path)));
}
