import type { Outcome } from "../../../hosts/outcomes.ts";
import type { Found } from "../../../hosts/transcript/adapter.ts";
import type { Start, Step } from "../../../hosts/transcript/steps.ts";
import { READING } from "../limits.ts";
import type { SessionContext } from "./context.ts";
import { type Waiting, WaitingCalls } from "./waiting-calls.ts";

type ResultStep = Extract<Step, { kind: "result" }>;
type TaskEnd = Extract<Step, { kind: "task-end" }>;

function settle(found: Found, { status, facts, error, output }: Outcome, time: number): void {
  found.until = Math.max(time, found.time);
  found.status = status;
  found.background = facts.background;
  found.cause = facts.cause;
  found.error = error;
  found.output = output;
}

/** Joins the steps in a session's transcripts into whole calls, and holds each back while a hook may yet report it. */
export class SessionCalls {
  readonly #context: SessionContext;
  readonly #waiting = new WaitingCalls();
  /** Lines may be out of order, and a subagent's call may be ended in the session's own file, which is read first. */
  readonly #earlyResults = new Map<string, { step: ResultStep; bytes: number }>();
  readonly #earlyEnds = new Map<string, TaskEnd>();
  /** By id: when the latest call with it began. */
  readonly #begun = new Map<string, number>();
  /** Their hooks run only when the rest of their message is done. */
  #reportedLate: Waiting[] = [];
  #message: { count: number; id?: string } = { count: 0 };

  constructor(context: SessionContext) {
    this.#context = context;
  }

  add(step: Step, bytes: number): void {
    if (step.kind === "message") this.#nextMessage(step.id);
    else if (step.kind === "start") this.#start(step, bytes);
    else if (step.kind === "result") this.#result(step, bytes);
    else if (step.kind === "task-end") this.#taskEnd(step);
    else if (step.kind === "interruption") this.#interruption();
    else if (step.kind === "exit") for (const call of this.#waiting.all) this.#giveUpOn(call);
  }

  /** Ends one file. Returns the time from which the calls that it made ready can be compared with the chain. */
  endFile(): number {
    const { clients, ready } = this.#context;
    const isIdle = [...this.#waiting.all].every((call) => call.hasResult);
    let from = 0;
    for (const call of this.#reportedLate.splice(0)) {
      const { sessionId, until } = call.found;
      ready.push(call);
      if (clients.hasEnded(sessionId, until)) continue;
      call.isInFlight = clients.isRunning(sessionId) || !isIdle;
      if (!call.isInFlight) from = Math.min(until, Date.now()) + READING.refusalLagMs;
    }
    return from;
  }

  /** Ends the session's last file. False if a call's end is known, and a hook may yet report it. */
  end(): boolean {
    let isSettled = true;
    for (const call of this.#waiting.all) {
      if (this.#context.clients.hasEnded(call.found.sessionId, call.found.time)) this.#giveUpOn(call);
      else {
        // A call that went on in the background is not in flight: its hooks have run.
        call.isInFlight = !call.hasResult;
        if (call.isInFlight) call.until = Number.POSITIVE_INFINITY;
        isSettled &&= this.#earlyEndOf(call) === undefined;
        this.#release(call);
      }
    }
    return isSettled;
  }

  #nextMessage(id: string | undefined): void {
    if (id !== undefined && id === this.#message.id) return;
    this.#context.ready.push(...this.#reportedLate.splice(0));
    this.#message = { count: this.#message.count + 1, id };
  }

  #interruption(): void {
    for (const call of this.#reportedLate) {
      if (call.ifUnknown === "gap" && call.found.cause !== "denied") call.ifUnknown = "add";
    }
    this.#nextMessage(undefined);
  }

  #start(start: Start, bytes: number): void {
    const { author, callId, tool, input, isCopy, isAdvance, hasNoHook } = start;
    const repeated = this.#waiting.repeatedBy(start, this.#message.count);
    if (repeated && (!repeated.isAdvance || isAdvance)) return;
    if (repeated) this.#waiting.remove(repeated);
    // The daemon tells calls with one id apart by their times.
    const time = start.time + this.#waiting.open(callId).filter(({ since }) => since === start.time).length;
    const { sessionId, model, agentId, agentType, cwd } = author;
    const { agent } = this.#context;
    const found: Found = {
      role: "end",
      agent,
      sessionId,
      model,
      agentId,
      agentType,
      cwd,
      callId,
      tool,
      input,
      time,
      until: time,
      status: "pending",
    };
    const since = Math.min(start.since ?? start.time, start.time);
    const message = this.#message.count;
    this.#waiting.add({
      found,
      since,
      until: time,
      ifUnknown: "skip",
      id: callId,
      bytes,
      callId,
      isCopy,
      isAdvance,
      hasNoHook,
      message,
      hasResult: false,
    });

    const early = this.#earlyResults.get(callId);
    const isOwn = early && (early.step.time >= start.time || !this.#begun.has(callId));
    this.#earlyResults.delete(callId);
    this.#begun.set(callId, start.time);
    if (isOwn) this.#result(early.step, early.bytes);
    for (let oldest = this.#waiting.excess; oldest; oldest = this.#waiting.excess) this.#release(oldest);
  }

  #result(step: ResultStep, bytes: number): void {
    const call = this.#waiting.awaitingResult(step.callId);
    if (!call) {
      if (this.#earlyResults.size < READING.waitingCalls) this.#earlyResults.set(step.callId, { step, bytes });
      return;
    }
    const { tool = "", input } = call.found;
    const { outcome, taskId, subagentId, hasNoHook, isReportedLate, endings = [] } = step.resultFor({ tool, input });
    settle(call.found, outcome, step.time);
    call.found.subagentId = subagentId;
    call.until = call.found.until;
    call.taskId = taskId;
    call.hasResult = true;
    call.hasNoHook ||= hasNoHook;
    if (outcome.facts.background) {
      this.#waiting.moveToBackground(call, bytes);
      const end = this.#earlyEndOf(call);
      if (end && !end.isQueued) this.#endInBackground(call, end);
    } else {
      this.#release(call, isReportedLate ? this.#reportedLate : undefined);
      call.bytes += bytes;
    }
    for (const ending of endings) this.#taskEnd({ kind: "task-end", time: step.time, ...ending });
  }

  #taskEnd(end: TaskEnd): void {
    const call = this.#waiting.endedBy(end);
    const name = end.callId ?? `task ${end.taskId}`;
    if (call && !call.isCopy && !end.isQueued) this.#endInBackground(call, end);
    else if (this.#earlyEnds.get(name)?.isQueued ?? true) this.#earlyEnds.set(name, end);
  }

  /** A fork says that its original's background calls were stopped, though they may run on there. */
  #earlyEndOf({ callId, taskId, hasResult, isCopy, found }: Waiting): TaskEnd | undefined {
    const end =
      hasResult && !isCopy ? (this.#earlyEnds.get(callId) ?? this.#earlyEnds.get(`task ${taskId}`)) : undefined;
    // The name may have been another call's before.
    const isOwn = end && (end.time >= found.time || (end.callId === callId && (end.taskId ?? taskId) === taskId));
    return isOwn ? end : undefined;
  }

  #endInBackground(call: Waiting, { outcome, time }: TaskEnd): void {
    settle(call.found, outcome, time);
    this.#earlyEnds.delete(call.callId);
    this.#release(call);
  }

  /** Its client is gone. */
  #giveUpOn(call: Waiting): void {
    const end = this.#earlyEndOf(call);
    if (end) return this.#endInBackground(call, end);
    call.found.background = undefined;
    // Its start was reported at some time after the transcript has it.
    if (!call.hasResult) call.until += READING.turnLagMs;
    this.#release(call);
  }

  #release(call: Waiting, list = this.#context.ready): void {
    const { isCovered, uncovered } = this.#context;
    this.#waiting.remove(call);
    // Not sooner: an advance note may come before the line that tells the session's folder.
    call.ifUnknown = isCovered(call.found.time) ? (call.hasNoHook ? "add" : "gap") : uncovered;
    list.push(call);
  }
}
