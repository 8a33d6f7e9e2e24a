import type { EgressClass } from "../../../receipt/types.ts";
import type { Found } from "../effects.ts";
import type { Invocation } from "../shell/invocation.ts";
import type { Workspace } from "../workspace.ts";

/** What a program does, as far as the policy cares. Paths may be relative to its folder, and `-` is its standard input. */
export interface Behaviour {
  /** The effects that it has by what it is. The others follow from the members below. */
  effects?: Found[];

  egress?: EgressClass[];
  /** Whom it talks to, loopback included. What it prints is then untrusted. */
  hosts?: string[];
  /** The host that it talks to when none is named. */
  service?: string;
  /** Who gets what it sends, where the host does not say: a bucket, for example. */
  recipient?: string;
  /** The files that it sends. */
  sends?: string[];
  /** The text that it sends, where that is not all of its arguments. */
  body?: string;
  /** What it sends is for the people of the user's own project, as a pull request's text is. */
  isRoutine?: boolean;
  /** The command line that it has run on another machine, or in a container. */
  delegates?: { line: string; to: "machine" | "container" };

  reads?: string[];
  /** What it prints of its input: all, the lines that match a pattern, or nothing that could hold a secret. */
  prints?: "all" | { pattern: string } | "nothing";
  /** It prints a secret. */
  secret?: { owner?: string; names?: string[]; isEnvironment?: boolean };
  /** The variables of the environment that its code reads. */
  variables?: string[];

  /** The files and folders that it fills with what it reads or fetches. */
  writes?: string[];
  /** How, if not over whatever may be there. */
  how?: "part" | "whole" | "move";
  /** What it writes, where its arguments say so. */
  text?: string;
  /** What it makes, if nothing is there yet. */
  creates?: string[];
  removes?: string[];
  isRecursive?: boolean;
  /** What it moves away or changes throughout, which matters only outside the project. */
  damages?: string[];

  /** The files that it takes commands from, beside a script that it is given. */
  runs?: string[];
  /** The files that tell it how to build or install a project. */
  builds?: string[];
  /** What a later use of this file will do. */
  onUse?: { path: string; found: Found };
}

/** `text` has the arguments in the form that rows are tried on. */
export type Describe = (invocation: Invocation, workspace: Workspace, text: () => string) => Behaviour | undefined;
