import { subagentIn } from "../../hosts/claude-code/outcomes.ts";
import { CLAUDE_CODE } from "../../hosts/claude-code/roles.ts";
import type { Result } from "../../hosts/claude-code/transcript/results.ts";
import type { Step } from "../../hosts/claude-code/transcript/rows.ts";
import type { Found } from "../../hosts/transcript/adapter.ts";
import type { Clients } from "./clients.ts";
import { READING } from "./limits.ts";

type Notification = Extract<Step, { kind: "notification" }>;

export interface Sized {
  found: Found;
  /** Of the lines that it was read from. */
  bytes: number;
}

interface Waiting extends Sized {
  isCopy: boolean;
  isAdvance: boolean;
  hasResult: boolean;
}

function settle(found: Found, { status, background, cause, error, output }: Result, time: number): void {
  found.until = Math.max(time, found.time);
  found.status = status;
  found.background = background;
  found.cause = cause;
  found.error = error;
  found.output = output;
  found.subagentId = subagentIn(output);
}

/** Joins the steps in a session's transcripts into whole calls, and holds each back while a hook may yet report it. */
export class SessionCalls {
  /** Calls that are over, and prompts that were missed. The caller empties this. */
  readonly ready: Sized[] = [];
  /** False once something was held back, so that the same files may give more later. */
  isSettled = true;
  readonly #clients: Clients;
  readonly #ifUnknown: (time: number) => Found["ifUnknown"];
  /** Calls with no result yet, or that went on in the background. */
  readonly #waiting = new Map<string, Waiting>();
  #waitingBytes = 0;
  /** A subagent's call may be ended in the session's own file, which is read first. */
  readonly #notifications = new Map<string, Notification>();
  /** Calls that the client did not run. A hook reports those only when the rest of their message is done. */
  #refused: Waiting[] = [];
  #messageId: string | undefined;
  #prompt: { time: number; text: string } | undefined;
  #missedAt = 0;

  constructor(clients: Clients, ifUnknown: (time: number) => Found["ifUnknown"]) {
    this.#clients = clients;
    this.#ifUnknown = ifUnknown;
  }

  add(step: Step, bytes: number): void {
    if (step.kind === "turn") this.#turn(step.messageId);
    else if (step.kind === "start") this.#start(step, bytes);
    else if (step.kind === "result") this.#result(step, bytes);
    else if (step.kind === "notification") this.#notification(step);
    else if (step.kind === "interruption") this.#interruption();
    else if (step.kind === "prompt") this.#prompt = step;
    else this.#missedPrompt(step.sessionId, step.time);
  }

  /** Ends one file. Returns the time from which the calls that it made ready can be compared with the chain. */
  endFile(): number {
    const isIdle = [...this.#waiting.values()].every((call) => call.hasResult);
    let from = 0;
    for (const call of this.#refused.splice(0)) {
      const { sessionId, until } = call.found;
      if (this.#clients.hasEnded(sessionId, until)) this.ready.push(call);
      else if (this.#clients.isRunning(sessionId) || !isIdle) this.isSettled = false;
      else {
        this.ready.push(call);
        from = Math.min(until, Date.now()) + READING.refusalLagMs;
      }
    }
    this.#prompt = undefined;
    return from;
  }

  /** Ends the session's last file. */
  end(): void {
    for (const [callId, call] of this.#waiting) {
      const hasEnded = this.#clients.hasEnded(call.found.sessionId, call.found.time);
      const undelivered = call.hasResult && !call.isCopy ? this.#notifications.get(callId) : undefined;
      if (undelivered && hasEnded) this.#endInBackground(call, undelivered);
      else {
        if (hasEnded) call.found.background = undefined;
        else if (undelivered || !call.hasResult) this.isSettled = false;
        // A call that went on in the background is not in flight: its hooks have run.
        if (hasEnded || call.hasResult) this.ready.push(this.#take(call));
      }
    }
  }

  #turn(messageId: string | undefined): void {
    if (messageId === undefined || messageId !== this.#messageId) this.#releaseRefused();
    this.#messageId = messageId;
    this.#prompt = undefined;
  }

  /** Once interrupted, the client runs no hook for the calls that it never began. So no hook missed them. */
  #interruption(): void {
    for (const { found } of this.#refused) {
      if (found.ifUnknown === "gap" && found.cause !== "denied") found.ifUnknown = "add";
    }
    this.#releaseRefused();
  }

  #releaseRefused(): void {
    for (const call of this.#refused.splice(0)) this.ready.push(call);
  }

  #start({ callId, found, isCopy, isAdvance }: Extract<Step, { kind: "start" }>, bytes: number): void {
    const earlier = this.#waiting.get(callId);
    if (earlier && !earlier.isAdvance) return;
    if (earlier) this.#take(earlier);
    this.#waiting.set(callId, { found, bytes, isCopy, isAdvance, hasResult: false });
    this.#waitingBytes += bytes;
    while (this.#waiting.size > READING.waitingCalls || this.#waitingBytes > READING.waitingBytes) {
      const [oldest] = this.#waiting.values();
      if (!oldest) return;
      this.ready.push(this.#take(oldest));
    }
  }

  #result({ callId, time, resultFor }: Extract<Step, { kind: "result" }>, bytes: number): void {
    const call = this.#waiting.get(callId);
    if (!call || call.hasResult) return;
    const result = resultFor(call.found.tool ?? "");
    settle(call.found, result, time);
    call.hasResult = true;
    call.bytes += bytes;
    this.#waitingBytes += bytes;
    const notification = this.#notifications.get(callId);
    if (!result.background) (result.wasRefused ? this.#refused : this.ready).push(this.#take(call));
    else if (notification) this.#notification(notification);
  }

  #notification(notification: Notification): void {
    const call = this.#waiting.get(notification.callId);
    // A fork says that its original's background calls were stopped, though they may run on there.
    if (call?.hasResult && !call.isCopy && notification.isDelivered) this.#endInBackground(call, notification);
    else if (!this.#notifications.get(notification.callId)?.isDelivered) {
      this.#notifications.set(notification.callId, notification);
    }
  }

  #endInBackground(call: Waiting, { callId, result, time }: Notification): void {
    settle(call.found, result, time);
    this.#notifications.delete(callId);
    this.ready.push(this.#take(call));
  }

  /** The hook ran between its prompt, or the hook before it, and the line that says so: that is where its gap lies. */
  #missedPrompt(sessionId: string, until: number): void {
    if (!this.#prompt) return;
    const { text: prompt } = this.#prompt;
    const time = Math.max(this.#prompt.time, this.#missedAt);
    this.ready.push({
      found: { agent: CLAUDE_CODE, sessionId, time, until, prompt, status: "success", ifUnknown: "skip" },
      bytes: prompt.length,
    });
    [this.#prompt, this.#missedAt] = [undefined, until];
  }

  #take(call: Waiting): Waiting {
    this.#waiting.delete(call.found.callId ?? "");
    this.#waitingBytes -= call.bytes;
    // Not sooner: an advance note may come before the line that tells the session's folder.
    call.found.ifUnknown = this.#ifUnknown(call.found.time);
    return call;
  }
}
