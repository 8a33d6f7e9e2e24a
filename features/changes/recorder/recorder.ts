import { codeOf } from "../../../emitter-sdk/errors.ts";
import { CHANGES } from "../limits.ts";
import type { CallRequest, Finding, Reply, Requests, SessionRequest } from "../protocol.ts";
import type { Call } from "./attribution.ts";
import type { Found } from "./findings.ts";
import { LookFailed } from "./git.ts";
import { isRoot, realPathOf, rootOf, rootsOf } from "./locate.ts";
import { type Session, Sessions } from "./sessions.ts";
import { type Belongings, type LookRequest, Workspace } from "./workspace.ts";

/** Waits for all of them, even if one fails. */
async function all(tasks: Promise<unknown>[]): Promise<void> {
  for (const result of await Promise.allSettled(tasks)) if (result.status === "rejected") throw result.reason;
}

/** Does what the daemon asks, and collects what that finds. */
export class Recorder {
  readonly sessions = new Sessions();
  readonly #belongings: Belongings;
  readonly #workspaces = new Map<string, Workspace>();
  #findings: Finding[] = [];
  #requestsUnderWay = 0;
  /** It may have been started for a session that its daemon has not heard of yet. */
  #neededUntil = Date.now() + CHANGES.connectMs;

  constructor(belongings: Belongings) {
    this.#belongings = belongings;
  }

  get isDone(): boolean {
    return this.sessions.all.size === 0 && this.#requestsUnderWay === 0 && Date.now() > this.#neededUntil;
  }

  takeFindings(): Finding[] {
    return this.#findings.splice(0);
  }

  /** Resolves with the cause, if something may have been missed. */
  async handle(kind: keyof Requests, request: CallRequest): Promise<Reply["missed"]> {
    this.#requestsUnderWay += 1;
    try {
      await this[kind](this.sessions.hear(request), request);
      return undefined;
    } catch (error) {
      if (error instanceof LookFailed) return { cause: error.reason, fault: error.message };
      return { cause: "failed", fault: codeOf(error) ?? "a fault of its own" };
    } finally {
      this.#requestsUnderWay -= 1;
      this.#neededUntil = Date.now() + CHANGES.tickMs;
    }
  }

  open(session: Session, { folder, time }: SessionRequest): Promise<void> {
    const roots = folder?.startsWith("/") ? rootsOf([realPathOf(folder)]) : [];
    return all(roots.map((root) => this.#join(session, this.#workspaceAt(root), time)));
  }

  prompt(session: Session, request: SessionRequest): Promise<void> {
    // A call that the user has interrupted gets no ending.
    for (const call of this.#callsOf(session)) call.isUnsure ||= call.until === undefined;
    return all([this.#lookAtAll(session, request.time), this.open(session, request)]);
  }

  async before(session: Session, request: CallRequest): Promise<void> {
    const places = this.#placesOf(request);
    try {
      await all(places.map(([workspace, call]) => this.#prepareFor(call, workspace, session, request.time)));
    } finally {
      for (const [, call] of places) call.from = Math.min(call.from, Date.now());
    }
  }

  async after(session: Session, request: CallRequest): Promise<void> {
    const { ending, scope, time } = request;
    const checked = scope.check?.folder && ending !== "background" ? rootOf(realPathOf(scope.check.folder)) : undefined;
    const looks = this.#placesOf(request).map(async ([workspace, call]) => {
      if (ending === "refused") return void workspace.calls.delete(call.sequence);
      const ended = ending === "background" ? undefined : Object.assign(call, { until: time });
      call.isUnsure ||= ending !== "seen";
      const only = call.runsPrograms ? undefined : [...call.paths];
      const joining = this.#join(session, workspace, time);
      await all([joining, this.#look(session, workspace, time, { only, ended, isCheck: workspace.root === checked })]);
      if (workspace.blindUntil >= call.from) throw new LookFailed("late");
    });
    await all(looks);
  }

  async close(session: Session, { time }: SessionRequest): Promise<void> {
    const calls = this.#callsOf(session);
    for (const call of calls) call.isUnsure ||= call.until === undefined;
    this.sessions.all.delete(session.id);
    await this.#lookAtAll(session, time).catch(() => {});
    for (const [root, workspace] of this.#workspaces) {
      for (const { sequence } of calls) workspace.calls.delete(sequence);
      if (this.#sessionsIn(root).length === 0 && this.#workspaces.delete(root)) await workspace.close();
    }
  }

  /** A named file that someone else has edited since the last look is looked at first, so that the two edits stay apart. */
  async #prepareFor(call: Call, workspace: Workspace, session: Session, time: number): Promise<void> {
    await this.#join(session, workspace, time);
    if (call.runsPrograms || [...call.paths].some((path) => workspace.isStale(path))) await workspace.captured();
    const stale = [...call.paths].filter((path) => workspace.isStale(path));
    const needsAll =
      call.runsPrograms && (workspace.hasHeadMoved || [...call.paths].some((path) => path.includes("*")));
    if (needsAll || stale.length > 0)
      await this.#look(session, workspace, time, { only: needsAll ? undefined : stale });
  }

  /** The repositories that a call may write in, each with what it knows of the call. */
  #placesOf({ call: sequence, session, scope, startedAt, ending, isHeld }: CallRequest): [Workspace, Call][] {
    const [folders = [], files = []] = [scope.folders, scope.paths].map((paths) => paths.map(realPathOf));
    const known = [...this.#workspaces.values()].filter(({ calls }) => calls.has(sequence)).map(({ root }) => root);
    return [...new Set([...known, ...rootsOf(folders, files)])].flatMap((root) => {
      const workspace = this.#workspaceAt(root);
      const paths = new Set(workspace.pathsInside(files));
      // Until the answer is given, it is known only that the daemon will not hold the call back for longer.
      const from = isHeld && !ending ? startedAt + CHANGES.callWaitMs : startedAt;
      const call = workspace.calls.get(sequence) ?? {
        sequence,
        session,
        scope,
        paths,
        runsPrograms: folders.length > 0,
        from,
        isUnsure: false,
      };
      workspace.calls.set(sequence, call);
      if (isRoot(root)) return [[workspace, call]];
      this.#drop(workspace);
      return [];
    });
  }

  /** A session's record of a repository begins with the state that it found it in. */
  #join(session: Session, workspace: Workspace, time: number): Promise<unknown> {
    const known = session.roots.get(workspace.root);
    if (known) return known;
    const report: LookRequest["report"] = (found, calls) =>
      this.#report(found, calls, workspace, time, { not: session });
    const first = workspace.look({ report }).then((state) => {
      this.#findings.push({
        sessions: [session.id],
        time,
        facts: { calls: [] },
        details: { ...state, changes: [], commits: [] },
      });
    });
    first.catch(() => session.roots.delete(workspace.root));
    session.roots.set(workspace.root, first);
    return first;
  }

  #look(
    session: Session,
    workspace: Workspace,
    time: number,
    request: Omit<LookRequest, "report"> = {},
  ): Promise<unknown> {
    return workspace.look({
      ...request,
      report: (found, calls) => this.#report(found, calls, workspace, time, { asker: session }),
    });
  }

  #lookAtAll(session: Session, time: number): Promise<void> {
    const workspaces = [...session.roots.keys()].flatMap((root) => this.#workspaces.get(root) ?? []);
    for (const workspace of workspaces) if (!isRoot(workspace.root)) this.#drop(workspace);
    return all(
      workspaces
        .filter(({ root }) => session.roots.has(root) && isRoot(root))
        .map((one) => this.#look(session, one, time)),
    );
  }

  /** What no call did goes to the session that asked. If that is new to the repository, it goes to one that is not. */
  #report(
    found: Found,
    calls: Call[],
    { root }: Workspace,
    time: number,
    who: { asker?: Session; not?: Session },
  ): void {
    const witness = who.asker ?? this.#sessionsIn(root).find((session) => session !== who.not);
    const sessions = calls.length > 0 ? [...new Set(calls.map(({ session }) => session))] : witness ? [witness.id] : [];
    if (sessions.length > 0) this.#findings.push({ ...found, sessions, time });
  }

  #workspaceAt(root: string): Workspace {
    const workspace = this.#workspaces.get(root) ?? new Workspace(root, this.#belongings);
    this.#workspaces.set(root, workspace);
    return workspace;
  }

  /** For a repository that was moved or removed. */
  #drop(workspace: Workspace): void {
    this.#workspaces.delete(workspace.root);
    for (const session of this.sessions.all.values()) session.roots.delete(workspace.root);
    void workspace.close();
  }

  #sessionsIn(root: string): Session[] {
    return [...this.sessions.all.values()].filter(({ roots }) => roots.has(root));
  }

  #callsOf({ id }: Session): Call[] {
    return [...this.#workspaces.values()].flatMap(({ calls }) =>
      [...calls.values()].filter(({ session }) => session === id),
    );
  }
}
