import { join, relative } from "node:path";
import { SerialQueue } from "../../../common/serial-queue.ts";
import type { Fingerprints } from "../fingerprints.ts";
import { CHANGES } from "../limits.ts";
import { type Call, type Group, groupByCalls } from "./attribution.ts";
import { type Edit, editsOf } from "./edits.ts";
import { fullPath, lagOf, stampOfFile } from "./files.ts";
import { type Found, findingsOf, type State, treeOf } from "./findings.ts";
import { asBytes } from "./git.ts";
import { hasMoved, movesBetween } from "./head.ts";
import { statsOf } from "./locate.ts";
import { Trees } from "./objects.ts";
import { PrivateGit } from "./private-git.ts";
import { differencesBetween, type Snapshot, takeSnapshot, timeOfChange } from "./snapshot.ts";

export interface LookRequest {
  /** Only these paths need be looked at. */
  only?: string[];
  /** The call that has just ended, and whether its check ran in this repository. */
  ended?: Call;
  isCheck?: boolean;
  /** Is given each finding in order, with the calls that it names or concerns. */
  report: (found: Found, calls: Call[]) => void;
}

/** The recorder's own. The folders are real paths. */
export interface Belongings {
  scratch: string;
  home: string;
  fingerprints: Fingerprints;
}

interface Captured {
  snapshot: Snapshot;
  groups: Group[];
  hasJumped: boolean;
}

/** One working tree, which all the sessions in it share. A look first captures it, which calls wait for, and then describes it. */
export class Workspace {
  readonly root: string;
  readonly calls = new Map<number, Call>();
  /** The latest change that was already there at the first look. A call that began before it may have made it unseen. */
  blindUntil = Number.POSITIVE_INFINITY;
  readonly #git: PrivateGit;
  readonly #trees: Trees;
  readonly #hidden: string[];
  readonly #fingerprints: Fingerprints;
  readonly #capturing = new SerialQueue();
  readonly #describing = new SerialQueue();
  /** The id and path of each version that a file has had and lost, oldest first. */
  readonly #formerVersions = new Set<string>();
  #capturesUnderWay = 0;
  #snapshot: Snapshot | undefined;

  constructor(root: string, { scratch, home, fingerprints }: Belongings) {
    this.#fingerprints = fingerprints;
    this.root = root;
    this.#git = new PrivateGit(root, scratch);
    this.#trees = new Trees(this.#git);
    // A user may have put our own folders inside a repository.
    this.#hidden = this.pathsInside([scratch, home]);
  }

  /** Those of these real paths that are below the root, as git spells them. */
  pathsInside(paths: string[]): string[] {
    return paths
      .filter((path) => path.startsWith(join(this.root, "/")) && path !== this.root)
      .map((path) => asBytes(relative(this.root, path)));
  }

  /** Resolves once the captures that are under way are done. */
  captured(): Promise<void> {
    return this.#capturing.idle();
  }

  get hasHeadMoved(): boolean {
    return !this.#snapshot || hasMoved(this.#git.gitFolder, this.#snapshot.head);
  }

  /** Whether a file may have changed in a way that no look has captured yet. */
  isStale(path: string): boolean {
    const [stats, known] = [statsOf(fullPath(this.root, path)), this.#snapshot?.dirty.get(path)];
    if (known) return known.stamp !== stampOfFile(stats);
    if (!stats) return this.#capturesUnderWay > 0;
    return !stats.isDirectory() && stats.ctimeMs >= (this.#snapshot?.time ?? 0) - lagOf(stats.ctimeMs);
  }

  /** Resolves with the state that it found, once its findings are reported. */
  look(request: LookRequest): Promise<State> {
    this.#capturesUnderWay += 1;
    const capturing = this.#capturing.run(() => this.#capture(request)).finally(() => (this.#capturesUnderWay -= 1));
    capturing.catch(() => {});
    return this.#describing.run(async () => this.#describe(await capturing, request));
  }

  async close(): Promise<void> {
    await this.#describing.idle();
    this.#git.remove();
  }

  async #capture({ only, ended }: LookRequest): Promise<Captured> {
    try {
      const snapshot = await takeSnapshot(this.#git, this.#snapshot, this.#hidden, only);
      const earlier = this.#snapshot ?? this.#beginWith(snapshot);
      this.#snapshot = snapshot;
      const { commits, jumps } = movesBetween(earlier.head, snapshot.head);
      const differences = await differencesBetween(this.#git, earlier, snapshot, jumps);
      const calls = [...this.calls.values()].sort((one, other) => one.sequence - other.sequence);
      for (const call of calls)
        call.isUnsure ||= call.until === undefined && snapshot.time - call.from > CHANGES.longestCallMs;
      const groups = groupByCalls(differences, { moves: commits, time: snapshot.head.time }, calls);
      for (const call of calls) call.isDisturbed ||= groups.some((group) => disturbs(group, call, call === ended));
      return { snapshot, groups, hasJumped: jumps.length > 0 };
    } finally {
      if (ended) this.calls.delete(ended.sequence);
    }
  }

  /** What the first snapshot is compared with: itself, unless one of the calls has made the repository. */
  #beginWith(first: Snapshot): Snapshot {
    const born = statsOf(join(this.root, ".git"))?.birthtimeMs ?? 0;
    if ([...this.calls.values()].some((call) => call.runsPrograms && born >= call.from - CHANGES.clockLagMs)) {
      const oldest = first.head.moves.slice(-1).filter(({ action }) => !action.startsWith("commit"));
      this.blindUntil = 0;
      return { head: { ...first.head, commit: oldest[0]?.sha, moves: oldest }, dirty: new Map(), time: born };
    }
    const times = [...first.dirty].map(([path, { inHead }]) => timeOfChange(this.root, path, !inHead));
    const index = statsOf(join(this.#git.gitFolder, "index"))?.ctimeMs ?? 0;
    const latest = times.reduce((one, other) => Math.max(one, other), Math.max(first.head.time, index));
    this.blindUntil = Math.min(latest + lagOf(latest), Date.now() - 1);
    return first;
  }

  async #describe({ snapshot, groups, hasJumped }: Captured, { ended, isCheck, report }: LookRequest): Promise<State> {
    const where = { root: this.root, head: snapshot.head.commit, branch: snapshot.head.branch };
    const findings: [Found, Call[]][] = [];
    let beforeCall: string | undefined;
    for (const [at, group] of groups.entries()) {
      const undone = (from: number): Group["differences"] =>
        groups.slice(from).flatMap(({ differences }) => differences);
      if (isCheck && ended && group.calls.includes(ended)) beforeCall = await treeOf(this.#trees, snapshot, undone(at));
      const state = { ...where, tree: await treeOf(this.#trees, snapshot, undone(at + 1)) };
      const edits = await editsOf(this.#git, group, hasJumped);
      this.#markReturns(edits);
      for (const found of findingsOf(group, edits, state, this.#fingerprints)) findings.push([found, group.calls]);
    }
    const tree = findings.at(-1)?.[0].details.tree ?? (await treeOf(this.#trees, snapshot));
    const state = { ...where, tree };
    if (isCheck && ended) addCheck(findings, ended, state, beforeCall);
    for (const [found, calls] of findings) report(found, calls);
    trimTexts(snapshot);
    return state;
  }

  #markReturns(edits: Edit[]): void {
    const versions = this.#formerVersions;
    for (const edit of edits) {
      edit.isBack = versions.has(`${edit.after?.id} ${edit.path}`);
      if (edit.before?.id) versions.add(`${edit.before.id} ${edit.from ?? edit.path}`);
    }
    for (const oldest of versions) {
      if (versions.size <= CHANGES.formerVersions) break;
      versions.delete(oldest);
    }
  }
}

/** Whether a change came while `call` was at work, other than as the outcome that its own look finds. */
function disturbs({ calls, differences }: Group, call: Call, isOwnLook: boolean): boolean {
  if (isOwnLook && calls.includes(call) && calls.every((other) => other === call || other.isUnsure)) return false;
  return differences.some(({ time = call.from }) => calls.includes(call) || time >= call.from);
}

/** `beforeCall` is the tree before the call's own changes, if it made any. */
function addCheck(findings: [Found, Call[]][], call: Call, state: State, beforeCall: string | undefined): void {
  const own = findings.findLast(([, calls]) => calls.includes(call))?.[0];
  const found = own ?? { facts: { calls: [] }, details: { ...state, changes: [], commits: [] } };
  if (!own) findings.push([found, [call]]);
  const byPosition = {
    first: beforeCall,
    last: state.tree,
    neither: beforeCall === state.tree ? state.tree : undefined,
  };
  const checked = own ? byPosition[call.scope.check?.position ?? "neither"] : state.tree;
  found.facts.check = call.sequence;
  found.details.checked = call.isDisturbed ? undefined : checked;
}

/** Lets go of the oldest texts, where more are held than may be. */
function trimTexts({ dirty }: Snapshot): void {
  const held = [...dirty.values()].filter(({ text }) => text);
  const timeOf = ({ stamp }: { stamp: string }): number => Number(stamp.split(" ")[2]);
  let room = CHANGES.heldTextBytes;
  for (const file of held.sort((one, other) => timeOf(other) - timeOf(one)))
    if ((room -= file.text?.length ?? 0) < 0) file.text = undefined;
}
