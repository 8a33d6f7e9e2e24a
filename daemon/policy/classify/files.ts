// The files that one call has written so far, and those from before it that it uses.
import { isWithin, withFolders } from "../places.ts";
import type { Invocation } from "../shell/invocation.ts";
import { programOf } from "../shell/wrappers.ts";
import { bounded, isFetched, type Source } from "./sources.ts";
import type { Written } from "./step.ts";

/** In a project's folder, these are taken for its own and not for part of an archive that was unpacked there. */
const PROJECTS_OWN =
  /^\/(?:(?:scripts|src|bin|tools|tests?|node_modules|\.\w+)\/|(?!install|setup|run)[^/]+$)|\.(?:py|[jt]s|md|json)$(?<!^\/(?!docs?\/)[^/]+\/(?:README|INSTALL)\.md)/;

/** Where `path` may have got its content: itself, or a folder that was cloned or unpacked, innermost first. */
export function originsOf(path: string, cwd: string): string[] {
  const isOwn = (folder: string): boolean =>
    isWithin(cwd, folder) && isWithin(path, cwd) && PROJECTS_OWN.test(path.slice(cwd.length));
  return withFolders(path).flatMap((folder, at) => (at === 0 || isOwn(folder) ? [folder] : [folder, `${folder}/*`]));
}

export class Files {
  readonly written = new Map<string, Written>();
  readonly read = new Set<string>();
  readonly ran = new Set<string>();
  readonly built = new Set<string>();
  readonly sent = new Set<string>();
  /** What the call has put in a `bin` folder, by name. */
  readonly programs = new Map<string, Source[]>();
  readonly #cwd: string;
  #hasMoved = false;

  constructor(cwd: string) {
    this.#cwd = cwd;
  }

  write(path: string, written: Written): void {
    this.#hasMoved ||= written.how === "move";
    if (/\/s?bin\/[^/]+$/.test(path)) this.programs.set(programOf(path), written.sources);
    const before = this.written.get(path);
    if (before?.how === "new" && written.how === "over") this.written.set(path, { ...written, how: "new" });
    else if (!before || written.how !== "part") this.written.set(path, written);
    else {
      const sources = bounded(before.sources.concat(written.sources));
      this.written.set(path, { ...before, sources, text: (before.text ?? "") + (written.text ?? "") });
    }
  }

  /** Whether the call itself made `path`, or a folder around it, and has moved nothing that could be in there. */
  isCreated(path: string): boolean {
    return (
      !this.#hasMoved && withFolders(path).some((place) => /^(?:new|whole)$/.test(this.written.get(place)?.how ?? ""))
    );
  }

  contentOf(path: string, by: Invocation): Source[] {
    const own = this.written.get(path);
    if (own && own.how !== "part") return own.sources;
    const around =
      own || this.written.size === 0
        ? []
        : originsOf(path, this.#cwd).flatMap((folder) => this.written.get(folder)?.sources ?? []);
    return [
      { kind: "file", by, path },
      ...(own?.sources ?? around.filter((source) => isFetched(source) || source.path?.match(ARCHIVE))),
    ];
  }
}

const ARCHIVE = /\.(?:zip|tar|t?gz|xz|bz2|zst)$/;
