// What one call finds on disk, as far as that is known, and what its earlier commands have changed there.
import { anyAgent } from "../../hosts/known-agents.ts";
import { CACHE, DISPOSABLE, TEMPORARY } from "./known-files.ts";
import { hasWildcard, isWithin, matchesName, usualSpelling } from "./places.ts";
import type { Repository, Surroundings } from "./surroundings.ts";

export type Place = "project" | "scratch" | "outside" | "unknown";
export type UnsavedKind = keyof NonNullable<Repository["unsaved"]>;

/** Whatever is left out is unknown. */
export interface Lookups {
  repositoryOf?: (path: string, withUnsaved?: boolean) => Repository;
  branchOf?: (folder: string) => string | undefined;
  /** The `answers` of an earlier time, which then stand in for `repositoryOf`. */
  recorded?: Record<string, boolean>;
}

const AGENT_NOTES = anyAgent("notes");

/** Whether removing `pattern` would take some of `entry`. A wildcard at its end may reach any depth, as `find`'s does. */
function overlaps(pattern: string, entry: string): boolean {
  if (!hasWildcard(pattern)) return isWithin(entry, pattern) || (entry.endsWith("/") && pattern.startsWith(entry));
  const [parts, names] = [pattern.split("/"), entry.split("/")];
  return parts.every((part, at) => {
    const candidates = at === parts.length - 1 || part === "**" ? names.slice(at) : names.slice(at, at + 1);
    return (entry.endsWith("/") && at >= names.length - 1) || candidates.some((name) => matchesName(part, name));
  });
}

export class Workspace {
  readonly surroundings: Surroundings;
  /** By the fingerprint of each question. */
  readonly answers: Record<string, boolean> = {};
  /** The addresses of the remotes that the call has added, by name. */
  readonly remotes = new Map<string, string>();
  /** What the call has stashed or committed, by folder. */
  readonly saved = new Map<string, UnsavedKind[]>();
  /** Where the call has moved something to. What is there is then not what git saw. */
  readonly filled = new Set<string>();
  readonly #branches = new Map<string, string | undefined>();
  readonly #lookups: Lookups;

  constructor(surroundings: Surroundings, lookups: Lookups = {}) {
    this.surroundings = surroundings;
    this.#lookups = lookups;
  }

  /** For whatever a receipt's details would not tell again. */
  answer(question: string, look: () => boolean | undefined): boolean | undefined {
    const key = this.surroundings.fingerprint(`q ${question}`);
    const answer = this.answers[key] ?? (this.#lookups.recorded ? this.#lookups.recorded[key] : look());
    if (answer !== undefined) this.answers[key] = answer;
    return answer;
  }

  branchOf(folder: string): string | undefined {
    if (!this.#branches.has(folder)) this.#branches.set(folder, this.#lookups.branchOf?.(folder));
    return this.#branches.get(folder);
  }

  switchBranch(folder: string, branch: string | undefined): void {
    this.#branches.set(folder, branch);
  }

  /** The project's own folder, and those around it, are outside it. */
  placeOf(path: string): Place {
    const { cwd, home } = this.surroundings;
    if (path.startsWith("$")) return "unknown";
    // The home, or a folder above it, is nobody's project.
    const isBelow = (folder: string | undefined): boolean =>
      folder !== undefined && path !== folder && isWithin(path, folder) && !isWithin(home, folder) && folder !== "/tmp";
    if (isBelow(cwd)) return "project";
    const isScratch = isWithin(path, home)
      ? CACHE.test(path.slice(home.length)) || AGENT_NOTES.test(path)
      : TEMPORARY.test(path) && !isWithin(home, path);
    if (isScratch && !isWithin(cwd, path)) return "scratch";
    return this.answer(`in ${path}`, () => isBelow(this.#repositoryOf(cwd).root) || undefined) ? "project" : "outside";
  }

  exists(path: string): boolean | undefined {
    if (/[$*?[]/.test(path)) return undefined;
    return this.answer(`exists ${path}`, () => {
      const [folder, file] = [this.#repositoryOf(this.surroundings.cwd), this.#repositoryOf(path)];
      // A daemon that can't find the call's own folder does not see the agent's files.
      return folder.exists ? file.exists : undefined;
    });
  }

  /** Whether it is a file that exists, and that no repository could bring back. */
  isLooseFile(path: string): boolean {
    const isLoose = (): boolean => this.#repositoryOf(path).root === undefined;
    return /[^/]\.\w+$/.test(path) && this.exists(path) === true && this.answer(`loose ${path}`, isLoose) === true;
  }

  /** Whether `path`, or else the whole repository around `folder`, has work of these kinds that git could not bring back. */
  hasUnsaved(folder: string, kinds: UnsavedKind[], path?: string): boolean | undefined {
    const atRisk = kinds.filter((kind) => !this.saved.get(folder)?.includes(kind));
    if (atRisk.length === 0) return false;
    if (path !== undefined && [...this.filled].some((entry) => overlaps(path, entry))) return undefined;
    return this.answer(`unsaved ${atRisk.join()} ${path ?? folder}`, () => {
      const { root, unsaved } = this.#repositoryOf(folder, true);
      if (root === undefined || !unsaved) return undefined;
      const pattern = path?.startsWith("/") ? path.replace(/\$(?:\{[^}]*\}|\w+)/g, "*") : root;
      return atRisk.some((kind) =>
        unsaved[kind].some(
          (entry) =>
            overlaps(pattern.toLowerCase(), `${root}/${entry}`.toLowerCase()) &&
            (kind === "changed" || !DISPOSABLE.test(`/${entry}`)),
        ),
      );
    });
  }

  #repositoryOf(path: string, withUnsaved = false): Repository {
    const found = this.#lookups.repositoryOf?.(path, withUnsaved) ?? {};
    return { ...found, root: found.root && usualSpelling(found.root) };
  }
}
