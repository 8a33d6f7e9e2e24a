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
  readonly #byId = new Map<string, Waiting[]>();
  #bytes = 0;

  /** The oldest, while too much is waiting. */
  get excess(): Waiting | undefined {
    const isFull = this.all.size > READING.waitingCalls || this.#bytes > READING.waitingBytes;
    return isFull ? this.all.values().next().value : undefined;
  }

  add(call: Waiting): void {
    this.all.add(call);
    if (!this.#byId.get(call.callId)?.push(call)) this.#byId.set(call.callId, [call]);
    this.#bytes += call.bytes;
  }

  grow(call: Waiting, bytes: number): void {
    call.bytes += bytes;
    this.#bytes += bytes;
  }

  remove(call: Waiting): void {
    const others = this.#byId.get(call.callId)?.filter((other) => other !== call) ?? [];
    if (others.length > 0) this.#byId.set(call.callId, others);
    else this.#byId.delete(call.callId);
    this.all.delete(call);
    this.#bytes -= call.bytes;
  }

  /** The one that this start announces again. */
  repeatedBy({ callId, time, input, isAdvance }: Start, message: number): Waiting | undefined {
    return this.#byId.get(callId)?.find((call) => {
      if (call.isAdvance && !isAdvance) return true;
      const isSameMoment = call.found.time === time || (!call.hasResult && (isAdvance || call.message === message));
      return isSameMoment && isDeepStrictEqual(call.found.input, input);
    });
  }

  /** The first of the latest message: a call of an earlier one that has no result by now was cut off. */
  awaitingResult(callId: string): Waiting | undefined {
    const calls = this.#byId.get(callId)?.filter((call) => !call.hasResult) ?? [];
    return calls.find((call) => call.message === calls.at(-1)?.message);
  }

  /** A task's id is the better name, since the model does not choose it. */
  endedBy({ callId, taskId }: TaskEnding): Waiting | undefined {
    const calls = callId === undefined ? [...this.all] : (this.#byId.get(callId) ?? []);
    const running = calls.filter((call) => call.hasResult);
    const named = taskId === undefined ? undefined : running.findLast((call) => call.taskId === taskId);
    return (
      named ??
      running.find((call) => callId !== undefined && (taskId === undefined || calls.length === 1 || !call.taskId))
    );
  }
}
