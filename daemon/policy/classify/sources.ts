// Where the data that passes through a command comes from.
import { LIMITS } from "../limits.ts";
import { isSecretVariable, ownerOfVariable } from "../owners.ts";
import type { Invocation } from "../shell/invocation.ts";
import { wordSet } from "../text.ts";

export interface Source {
  kind: "download" | "decoded" | "file" | "secret" | "output";
  /** The command that brought it in. */
  by: Invocation;
  path?: string;
  /** Of a secret, where its owner is known. */
  owner?: string;
  /** What a user would call that secret. */
  names?: string[];
  /** How much of a secret is there to see: itself, itself among harmless settings, or nothing. */
  sight?: "plain" | "among" | "hidden";
  /** Showing it is part of ordinary work. */
  isUsual?: boolean;
}

/** What these print tells nobody anything that matters. */
const PRINTS_NOTHING_LOCAL =
  wordSet(`echo printf date uname arch lsb_release dpkg mktemp uuidgen seq true basename nproc
  cat tee tr cut sed awk grep head tail jq base64 xargs sort rev sh bash eval read`);

export function printsLocalData({ program, args }: Invocation): boolean {
  return (
    !PRINTS_NOTHING_LOCAL.has(program) && !(program === "git" && /^(?:rev-parse|describe|branch)$/.test(args[0] ?? ""))
  );
}

const SURELY_SECRET = /(?:TOKEN|SECRET|PASSWORD|PASSWD|(?:API|ACCESS|SECRET|PRIVATE|ROLE|MASTER|SIGNING)_?KEY|_PAT)$/;

export function sourcesOfVariable(name: string, by: Invocation): Source[] {
  if (!isSecretVariable(name)) return [];
  return [
    {
      kind: "secret",
      by,
      owner: ownerOfVariable(name),
      names: [name],
      sight: "plain",
      isUsual: !SURELY_SECRET.test(name),
    },
  ];
}

const URGENCY: Record<Source["kind"], number> = { secret: 0, download: 1, decoded: 2, file: 3, output: 4 };

/** Each once, and the least telling dropped where there are too many. */
export function bounded(sources: Source[]): Source[] {
  if (sources.length <= LIMITS.sources) return sources;
  const urgency = ({ kind, owner }: Source): number => (kind === "secret" && !owner ? URGENCY.file : URGENCY[kind]);
  return [...new Set(sources)].sort((a, b) => urgency(a) - urgency(b)).slice(0, LIMITS.sources);
}

export const isSecret = ({ kind }: Source): boolean => kind === "secret";

/** Nobody who reads the command line can tell what it holds. */
export const isFetched = ({ kind }: Source): boolean => kind === "download" || kind === "decoded";

export function filesIn(sources: Source[]): string[] {
  return sources.flatMap(({ kind, path }) => (kind === "file" && path !== undefined ? path : []));
}
