// A project's settings follow a session that began in its folder.
import type { Memory } from "../policy/memory.ts";
import { withFolders } from "../policy/places.ts";
import { projectSettings } from "../policy/projects.ts";
import type { Surroundings } from "../policy/surroundings.ts";

/** What a session's first event has to note of its folder. That matters only under settings or rules for a project. */
export function firstFolderOf(memory: Memory, { policy, cwd, fingerprint }: Surroundings): string | undefined {
  const hasProjects = Object.keys(policy.projects).length > 0 || policy.rules.some(({ project }) => project);
  if (!hasProjects || memory.has("began") || cwd.startsWith("$")) return undefined;
  return withFolders(cwd)
    .map((folder) => fingerprint(`f ${folder}`))
    .join("");
}

/** A project's mode holds in its folder, and wherever a session that began there goes. */
export function isEnforced(memory: Memory, { policy, project, home, fingerprint }: Surroundings): boolean {
  if (project.mode === "enforce" || !memory.has("began")) return project.mode === "enforce";
  return projectSettings(policy, home, (folder) => memory.has("began", fingerprint(`f ${folder}`))).mode === "enforce";
}
