import { type TransferListItem, Worker } from "node:worker_threads";

interface Member<Result> {
  worker: Worker;
  hasAnswered: boolean;
  /** The jobs that it has not answered, oldest first. */
  waiting: { resolve: (result: Result) => void; reject: (error: unknown) => void }[];
  idleTimer?: NodeJS.Timeout;
}

export interface PoolOptions {
  /** A script that answers each message with one message. */
  script: string;
  size: number;
  workerData?: unknown;
  /** A worker ends when it has had no job for this long. */
  idleMs: number;
}

/** Worker threads that start on demand. A job waits behind another only when all `size` of them are busy. */
export class WorkerPool<Job, Result> {
  readonly #options: PoolOptions;
  readonly #members = new Set<Member<Result>>();
  #isClosed = false;

  constructor(options: PoolOptions) {
    this.#options = options;
  }

  /** How many jobs have no answer yet. */
  get backlog(): number {
    return [...this.#members].reduce((sum, { waiting }) => sum + waiting.length, 0);
  }

  /** Whether a worker is past its start. */
  get isWarm(): boolean {
    return [...this.#members].some(({ hasAnswered }) => hasAnswered);
  }

  /** Rejects if the worker dies. */
  run(job: Job, transfer: TransferListItem[] = []): Promise<Result> {
    const [least] = [...this.#members].sort((one, other) => one.waiting.length - other.waiting.length);
    const member =
      least && (least.waiting.length === 0 || this.#members.size >= this.#options.size) ? least : this.#start();
    clearTimeout(member.idleTimer);
    member.worker.postMessage(job, transfer);
    return new Promise((resolve, reject) => member.waiting.push({ resolve, reject }));
  }

  /** Each worker ends once it has answered what it was given. */
  close(): void {
    this.#isClosed = true;
    for (const member of this.#members) if (member.waiting.length === 0) this.#end(member);
  }

  #start(): Member<Result> {
    const { script, workerData, idleMs } = this.#options;
    const member: Member<Result> = { worker: new Worker(script, { workerData }), hasAnswered: false, waiting: [] };
    this.#members.add(member);
    member.worker.on("message", (result: Result) => {
      member.hasAnswered = true;
      member.waiting.shift()?.resolve(result);
      if (member.waiting.length > 0) return;
      if (this.#isClosed) this.#end(member);
      else member.idleTimer = setTimeout(() => this.#end(member), idleMs);
    });
    member.worker.on("error", (error) => {
      this.#end(member);
      for (const { reject } of member.waiting.splice(0)) reject(error);
    });
    return member;
  }

  #end(member: Member<Result>): void {
    clearTimeout(member.idleTimer);
    this.#members.delete(member);
    void member.worker.terminate();
  }
}
