import { isDeepStrictEqual } from "node:util";
import type { Start, TaskEnding } from "../../../hosts/transcript/steps.ts";
import type { Item } from "../item.ts";
import { READING } from "../limits.ts";

/** A call with no result yet, or that went on in the background. */
export interface Waiting extends Item, Pick<Start, "callId" | "hasNoHook" | "isAdvance" | "isCopy"> {
  /** Counts the model's messages. */
  message: number;
  hasResult: boolean;
  taskId?: string;
}

/** Several may have one id: some models give the same to every call. */
export class WaitingCalls {
  /** Oldest first. */
  readonly all = new Set<Waiting>();
  /** Those with no result, and those in the background, by id; the latter by their tasks' ids too. */
  readonly #open = new Map<string, Waiting[]>();
  readonly #running = new Map<string, Set<Waiting>>();
  readonly #byTask = new Map<string | undefined, Waiting>();
  #bytes = 0;

  /** The oldest, while too much is waiting. */
  get excess(): Waiting | undefined {
    const isFull = this.all.size > READING.waitingCalls || this.#bytes > READING.waitingBytes;
    return isFull ? this.all.values().next().value : undefined;
  }

  /** Those with this id that have no result. */
  open(callId: string): readonly Waiting[] {
    return this.#open.get(callId) ?? [];
  }

  add(call: Waiting): void {
    this.all.add(call);
    this.#open.set(call.callId, [...this.open(call.callId), call]);
    this.#bytes += call.bytes;
  }

  moveToBackground(call: Waiting, bytes: number): void {
    this.#close(call);
    this.#running.set(call.callId, (this.#running.get(call.callId) ?? new Set<Waiting>()).add(call));
    if (call.taskId !== undefined) this.#byTask.set(call.taskId, call);
    call.bytes += bytes;
    this.#bytes += bytes;
  }

  remove(call: Waiting): void {
    this.#close(call);
    this.#running.get(call.callId)?.delete(call);
    if (this.#byTask.get(call.taskId) === call) this.#byTask.delete(call.taskId);
    this.all.delete(call);
    this.#bytes -= call.bytes;
  }

  /** The one that this start announces again. */
  repeatedBy({ callId, time, input, isAdvance }: Start, message: number): Waiting | undefined {
    return this.open(callId).find((call) => {
      if (call.isAdvance && !isAdvance) return true;
      const isSameMoment = call.found.time === time || isAdvance || call.message === message;
      return isSameMoment && isDeepStrictEqual(call.found.input, input);
    });
  }

  /** The first of the latest message: a call of an earlier one that has no result by now was cut off. */
  awaitingResult(callId: string): Waiting | undefined {
    const calls = this.open(callId);
    return calls.find((call) => call.message === calls.at(-1)?.message);
  }

  /** A task's id is the better name, since the model does not choose it. */
  endedBy({ callId, taskId }: TaskEnding): Waiting | undefined {
    const running = callId === undefined ? undefined : this.#running.get(callId);
    const [oldest] = running ?? [];
    const mayBeOldest = taskId === undefined || oldest?.taskId === undefined || running?.size === 1;
    return this.#byTask.get(taskId) ?? (mayBeOldest ? oldest : undefined);
  }

  #close(call: Waiting): void {
    const others = this.open(call.callId).filter((other) => other !== call);
    if (others.length > 0) this.#open.set(call.callId, others);
    else this.#open.delete(call.callId);
  }
}
