import type { EgressClass } from "../../receipt/types.ts";
import type { Source } from "./flow.ts";
import type { RuleName } from "./rules.ts";
import type { Invocation } from "./shell/invocation.ts";

/** One command, with what it was found to do. */
export interface Step {
  invocation: Invocation;
  egress: EgressClass[];
  hosts: string[];
  paths: string[];
}

export interface Finding {
  rule: RuleName;
  step: Step;
  /** The commands whose text tells who asked for this. */
  evidence: Invocation[];
  /** The file that it concerns. */
  path: string | undefined;
  /** The files from before the call that its data comes from. */
  files: string[];
}

export interface Written {
  step: Step;
  sources: Source[];
  /** Where the call itself says what the file will hold. */
  text: string | undefined;
  append: boolean;
  /** The rule that using it will meet. */
  arms?: RuleName;
}
