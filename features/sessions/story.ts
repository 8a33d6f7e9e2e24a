// A session, turn by turn. No I/O, so that a browser can tell one from a bundle.
import { grouped } from "../../common/grouped.ts";
import { agentOf, type PlacedEntry, Positions, roleOf } from "../../hosts/recorded.ts";
import { type Content, type Entry, sequenceOf } from "../../receipt/types.ts";
import { type Call, fold } from "../../store/views/fold.ts";
import { type Change, changesFound, changesReported, netChanges } from "./changes.ts";
import { type Check, checkOf, failureBefore } from "./checks.ts";
import { type Look, lookIn } from "./looks.ts";

export type { Change, Check };

export interface Commit {
  sha: string;
  subject: string;
  repository: string;
  /** As of a change. */
  calls: number[];
  /** The call of a check that had failed, with no check of its kind passing before this commit. */
  after_failed_check?: number;
}

export interface Turn {
  /** Of its prompt. `null` for what came before the first one. */
  sequence: number | null;
  time: string;
  /** `null` where there was none, or it is not kept. */
  prompt: string | null;
  reply: string | null;
  calls: Call[];
  changes: Change[];
  commits: Commit[];
  checks: Check[];
  /** The receipts that say that something was missed. */
  gaps: number[];
  /** Those of `gaps` that a call from a transcript has made up for. */
  recovered: number[];
  /** The receipts that tell of changes or commits, and whose details are not here. */
  hidden: number[];
  /** The calls that ran programs unseen, though the recorder was at work in the session. */
  unwatched: number[];
}

export interface Story {
  session_id: string;
  agent?: string;
  folder?: string;
  /** The repositories that the recorder looked at, as it last found them. */
  repositories: { root: string; head?: string; branch?: string; tree?: string }[];
  /** What the changes of all its calls come to. */
  changes: Change[];
  /** Whether the recorder looked at any repository, even if the details that name it are not here. */
  was_watched: boolean;
  /** How many more changes and commits its calls made, by receipts whose details are not here. */
  hidden: { changes: number; commits: number };
  turns: Turn[];
}

/** By the sequence of its receipt. */
export type Contents = ReadonlyMap<number, Content>;

/** What the turns of one session have to know of each other. */
class Teller {
  readonly folder: string | undefined;
  readonly looks: Look[];
  /** All changes so far, one by one. */
  readonly changes: Change[] = [];
  readonly hidden: Story["hidden"] = { changes: 0, commits: 0 };
  readonly #contents: Contents;
  readonly #entriesOfCall: Map<number | undefined, PlacedEntry[]>;
  readonly #checked: Map<number | undefined, string | undefined>;
  readonly #seen: Set<number>;
  readonly #missed: Set<number>;
  readonly #recovered: Set<number>;
  readonly #roots: string[];
  readonly #checks: Check[] = [];

  constructor(entries: PlacedEntry[], contents: Contents) {
    this.#contents = contents;
    this.#entriesOfCall = grouped(entries, ({ call }) => call);
    this.folder = entries.find(({ details }) => details?.cwd)?.details?.cwd;
    this.looks = entries.flatMap((entry) => lookIn(entry) ?? []);
    this.#checked = new Map(this.looks.map(({ check, found }) => [check, found?.checked]));
    this.#seen = new Set(this.looks.flatMap(({ calls }) => calls));
    this.#roots = [...new Set(this.looks.flatMap(({ found }) => found?.root ?? []))];
    const gaps = entries.map(({ receipt }) => receipt.issuer.runtime).filter(({ missed }) => missed);
    this.#recovered = new Set(entries.flatMap(({ receipt }) => receipt.issuer.runtime.recovers ?? []));
    this.#missed = new Set(gaps.flatMap(({ workspace }) => workspace?.calls ?? []));
  }

  tell(sequence: number | undefined, entries: PlacedEntry[]): Turn {
    const [calls, changes, checks]: [Call[], Change[][], Check[]] = [[], [], []];
    const commits: Commit[] = [];
    const hidden: number[] = [];
    for (const entry of entries) {
      const look = lookIn(entry);
      if (look) {
        if (!look.found && (look.files || look.commits)) hidden.push(this.#hide(look));
        changes.push(changesFound(look));
        commits.push(...this.#commitsOf(look));
      } else if (entry.call === sequenceOf(entry.receipt)) {
        const own = this.#entriesOfCall.get(entry.call) ?? [];
        const call = fold(entry, own.slice(1));
        calls.push(call);
        if (this.#isHiddenEdit(call))
          hidden.push(this.#hide({ sequence: call.sequence, calls: [call.sequence], files: 1 }));
        changes.push(this.#reportedBy(call, own));
        checks.push(...this.#checksOf(call));
      }
    }
    for (const change of changes.flat()) this.changes.push(change);
    const gaps = entries
      .filter(({ receipt }) => receipt.issuer.runtime.missed)
      .map(({ receipt }) => sequenceOf(receipt));
    const ownWords = entries.filter(({ receipt }) => receipt.issuer.runtime.agent_id === undefined);
    return {
      sequence: sequence ?? null,
      time: entries[0]?.receipt.credentialSubject.action.timestamp ?? "",
      prompt: this.#contents.get(sequence ?? 0)?.prompt ?? null,
      reply: ownWords.map(({ receipt }) => this.#contents.get(sequenceOf(receipt))?.reply).findLast(Boolean) ?? null,
      calls: calls.sort((one, other) => Date.parse(one.time) - Date.parse(other.time)),
      changes: netChanges(changes.flat()),
      commits,
      checks,
      gaps,
      recovered: gaps.filter((gap) => this.#recovered.has(gap)),
      hidden,
      unwatched: calls.filter((call) => this.#ranUnseen(call)).map((call) => call.sequence),
    };
  }

  #hide({ sequence, calls, files = 0, commits = 0 }: Look): number {
    if (calls.length > 0) {
      this.hidden.changes += files;
      this.hidden.commits += commits;
    }
    return sequence;
  }

  #isHiddenEdit({ sequence, status, kinds, actions }: Call): boolean {
    return status === "success" && kinds?.includes("write") === true && !actions && !this.#seen.has(sequence);
  }

  /** The recorder hears of a call through its hooks, and so not of one that had to be recovered. */
  #wasWatched({ sequence, channels, agent, recovers }: Call): boolean {
    return !this.#missed.has(sequence) && !recovers && channels.some((channel) => channel === agent);
  }

  #ranUnseen(call: Call): boolean {
    const runsPrograms = call.kinds?.some((kind) => kind === "shell" || kind === "mcp") === true;
    const hasRun = call.cause !== "denied" && call.cause !== "invalid";
    return this.looks.length > 0 && runsPrograms && hasRun && !this.#wasWatched(call) && !this.#seen.has(call.sequence);
  }

  #reportedBy(call: Call, entries: Entry[]): Change[] {
    const isSeen = this.#seen.has(call.sequence);
    // A look names a call by whatever link its path led through, and so has seen all of a call with one file.
    if (isSeen && call.actions?.length === 1) return [];
    return changesReported(call, entries, isSeen || this.#wasWatched(call) ? this.#roots : [], this.folder);
  }

  #checksOf(call: Call): Check[] {
    const check = checkOf(call);
    if (!check) return [];
    const output = call.sequences.map((sequence) => this.#contents.get(sequence)?.output).findLast(Boolean);
    this.#checks.push(check);
    return [{ ...check, tree: this.#checked.get(call.sequence), output }];
  }

  #commitsOf({ found, calls }: Look): Commit[] {
    if (!found?.commits.length) return [];
    const failed = failureBefore(calls, this.#checks)?.call;
    return found.commits.map((commit) => ({ ...commit, repository: found.root, calls, after_failed_check: failed }));
  }
}

/** `entries` are all of one session's, of any format, in the order of the chain. */
export function tellSession(entries: Entry[], contents: Contents = new Map()): Story {
  const positions = new Positions();
  const placed = entries.map((entry): PlacedEntry => ({ ...positions.of(entry.receipt), ...entry }));
  const teller = new Teller(placed, contents);
  const timeOf = (some: Entry[]): number => {
    const prompt = some.find(({ receipt }) => roleOf(receipt) === "prompt");
    return prompt ? Date.parse(prompt.receipt.credentialSubject.action.timestamp) : 0;
  };
  // A prompt that was recovered from a transcript is later in the chain than in time.
  const byTurn = [...grouped(placed, ({ turn }) => turn)].sort(([, one], [, other]) => timeOf(one) - timeOf(other));
  const turns = byTurn.map(([sequence, own]) => teller.tell(sequence, own));
  const latest = new Map(teller.looks.flatMap(({ found }) => (found ? [[found.root, found]] : [])));
  return {
    session_id: entries[0]?.receipt.issuer.session_id ?? "",
    agent: entries.map(({ receipt }) => agentOf(receipt.issuer.runtime)).find(Boolean),
    folder: teller.folder,
    repositories: [...latest.values()].map(({ root, head, branch, tree }) => ({ root, head, branch, tree })),
    changes: netChanges(teller.changes.filter(({ calls }) => calls.length > 0)),
    was_watched: teller.looks.length > 0,
    hidden: teller.hidden,
    turns: turns.filter(
      (turn) =>
        turn.sequence !== null ||
        turn.reply !== null ||
        [turn.calls, turn.changes, turn.commits, turn.gaps, turn.hidden].flat().length > 0,
    ),
  };
}
