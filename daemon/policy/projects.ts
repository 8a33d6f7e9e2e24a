import { absolutePath } from "./places.ts";
import type { Policy, Project } from "./settings.ts";

/** The projects that the policy has settings for, outermost first. */
export function projectsOf(policy: Policy, home: string): { folder: string; project: Partial<Project> }[] {
  return Object.entries(policy.projects)
    .map(([given, project]) => ({ folder: absolutePath("/", given, home), project }))
    .sort((a, b) => a.folder.length - b.folder.length);
}

/** The settings for a place that `isInside` some folders. The innermost project that sets a value has the last word. */
export function projectSettings(policy: Policy, home: string, isInside: (folder: string) => boolean): Project {
  return projectsOf(policy, home)
    .filter(({ folder }) => isInside(folder))
    .reduce<Project>((outer, { project }) => ({ ...outer, ...project }), policy);
}
