import type { EgressClass } from "../../receipt/types.ts";
import type { RuleName } from "./rules.ts";
import type { Policy, Project } from "./settings.ts";
import type { Invocation } from "./shell/invocation.ts";

/** What a program does, as far as the policy cares. Paths may be relative to its folder. */
export interface Conduct {
  egress?: EgressClass[];
  /** Whom it talks to, loopback included. What it prints is then untrusted. */
  hosts?: string[];
  /** The host that it talks to when none is named. */
  service?: string;
  /** The files that it sends there. `-` is its standard input. */
  sends?: string[];
  /** What it sends is for the people of the user's own project, as a pull request's text is. */
  routine?: true;
  /** The text of a request's body. */
  body?: string;
  /** The files that it puts the answer in. */
  saves?: string[];
  /** The folder that it fills with what it fetches or reads. */
  unpacks?: string;
  /** The files whose content it prints or passes on. */
  reads?: string[];
  /** It picks lines out of what it reads. */
  picks?: true;
  writes?: string[];
  removes?: string[];
  /** The files that it takes commands from, beside a script that it is given. `-` is its standard input. */
  obeys?: string[];
  /** The owner of the secret that it prints. */
  reveals?: string;
  /** The variables of the environment that its code reads. */
  variables?: string[];
  /** It prints the environment. */
  dumps?: true;
  /** Rules that it meets by what it is. */
  rules?: RuleName[];
  /** Rules that a later use of this file will meet. */
  arms?: { path: string; rule: RuleName };
}

/** What is known of the repository that holds a folder. */
export interface Repository {
  root?: string;
  branch?: string;
  /**
   * What git could not bring back, as paths relative to `root`, where a folder ends in a slash. Only the workspace
   * recorder knows. `changed` are tracked files that differ from `HEAD`.
   */
  unsaved?: Record<"changed" | "untracked" | "ignored", string[]>;
}

/** All that judging knows of the world outside a call. */
export interface Surroundings {
  policy: Policy;
  cwd: string;
  /** As the policy has them for `cwd`. */
  project: Project;
  /** The user's home folder, and the daemon's. */
  home: string;
  receiptsHome: string;
  daemonPid?: number;
  repositoryOf: (folder: string) => Repository;
  /** When to give up with `TooSlow`, by `performance.now()`. */
  deadline?: number;
  /** The owners of the secrets that are spelled out in `text`. */
  secretsIn: (text: string) => string[];
  /** A short keyed fingerprint. */
  mark: (text: string) => string;
}

export type BranchOf = (folder: string) => string | undefined;

/** The repositories as the call finds them, and as its earlier commands have changed them. */
export interface Repositories {
  branchOf: BranchOf;
  /** By folder. */
  branches: Map<string, string | undefined>;
  /** The hosts of remotes, by name. */
  remotes: Map<string, string>;
}

export type Describe = (
  invocation: Invocation,
  surroundings: Surroundings,
  repositories: Repositories,
) => Conduct | undefined;
