import type { Policy, Project } from "./settings.ts";

/** What is known of a path, and of the repository that holds it. */
export interface Repository {
  root?: string;
  branch?: string;
  /**
   * What git could not bring back, as paths relative to `root`, where a folder ends in a slash. Only the workspace
   * recorder knows. `changed` are tracked files that differ from `HEAD`.
   */
  unsaved?: Record<"changed" | "untracked" | "ignored", string[]>;
  /** Whether anything is at the path that was asked about. */
  exists?: boolean;
}

/** What a call's verdict depends on: these paths, and the unsaved work in the repositories of some of them. */
export interface Questions {
  paths: string[];
  unsaved: string[];
}

/** What is the same for every call that is made in one folder. */
export interface Surroundings {
  policy: Policy;
  cwd: string;
  /** As the policy has them for `cwd`. */
  project: Project;
  /** The user's home folder, and the daemon's. */
  home: string;
  receiptsHome: string;
  daemonPid?: number;
  /** The owners of the secrets that are spelled out in `text`. */
  secretsIn: (text: string) => string[];
  /** Short and keyed. */
  fingerprint: (text: string) => string;
}
