import { existsSync } from "node:fs";
import { log, logFault } from "../../common/log.ts";
import { VERSION } from "../../common/package.ts";
import { renameDurably, replaceFile } from "../../common/replace-file.ts";
import { keyFromDid, pemOf } from "../../receipt/public-key.ts";
import type { Runtime } from "../../receipt/types.ts";
import type { OnProgress } from "../../store/migrate.ts";
import { ownEvent } from "../chain/own-event.ts";
import type { Resumed } from "../chain/resume.ts";
import type { Daemon } from "../feature.ts";
import type { Recorded } from "../pipeline.ts";
import { UPGRADING } from "./home.ts";
import { isAbandoned, readJob } from "./job.ts";

type Parts = Pick<Daemon, "chain" | "config" | "paths" | "pipeline" | "stop" | "watchdog">;

/** Further facts for the receipt of the daemon's start, which comes before any feature runs. */
export type StartFacts = (daemon: Pick<Daemon, "config" | "paths">) => Promise<Partial<Runtime>>;

function recordBreak({ pipeline }: Parts, damage: string): Promise<Recorded[]> {
  log(`The store was tampered with or damaged (${damage}). Recording goes on, and \`receipts verify\` will fail.`);
  return pipeline.record(ownEvent("break", { status: "failure", facts: { damage } }), {}, { setAside: true });
}

/** A commit that meets rows in its place has found a forgery made while the daemon runs. */
function watchForStrays(daemon: Parts): void {
  let isMending = false;
  let lastCode = "";
  daemon.chain.on("commit", () => (lastCode = ""));
  daemon.chain.on("rollback", (code) => {
    if (code !== lastCode) log(`A commit failed (${code}). Emitters get errors until one succeeds.`);
    lastCode = code;
    if (code !== "SQLITE_CONSTRAINT" || isMending) return;
    isMending = true;
    recordBreak(daemon, "rows-past-checkpoint")
      .catch((error) => logFault("Recording a break", error))
      .finally(() => (isMending = false));
  });
}

/** The first receipts of a run: what was found wrong, if anything, and the start. */
export async function recordOpening(daemon: Parts, { tip, last, damage }: Resumed, more?: StartFacts): Promise<void> {
  const { paths, pipeline } = daemon;
  const { channel, event } = last?.issuer.runtime ?? {};
  const job = readJob(paths);
  if (job && channel === "daemon" && event === "job-end") throw new Error(`The job of ${paths.home} has ended.`);
  if (job && !last) await pipeline.record(ownEvent("job-start", { facts: { job } }));
  if (job) daemon.watchdog.on("tick", () => isAbandoned(paths) && daemon.stop());
  if (damage) await recordBreak(daemon, damage);
  if (last && !(channel === "daemon" && event === "daemon-stop")) {
    await pipeline.record(ownEvent("unclean-stop", { status: "failure" }));
  }
  await pipeline.record(ownEvent("daemon-start", { facts: { version: VERSION, ...(await more?.(daemon)) } }));
  watchForStrays(daemon);

  if (!last) await renameDurably(paths.nextSigningKey, paths.signingKey);
  const firstKey = keyFromDid(tip.issuerId);
  if (firstKey && !existsSync(paths.publicKey)) await replaceFile(paths.publicKey, pemOf(firstKey), 0o644);
}

/** The last receipts of a run: the stop, and the end of a job whose command has ended. */
export async function recordClosing({ paths, pipeline }: Parts): Promise<void> {
  await pipeline.record(ownEvent("daemon-stop"));
  const job = readJob(paths);
  if (!job || (job.exit_code ?? job.signal) === undefined) return;
  await pipeline.record(ownEvent("job-end", { status: job.exit_code === 0 ? "success" : "failure", facts: { job } }));
}

/** Logs a migration's progress, which `receipts daemon start` passes on to whoever waits for it. */
export function logUpgrade(): OnProgress {
  let loggedAt = Number.NEGATIVE_INFINITY;
  return (done, total) => {
    if (performance.now() - loggedAt < 1000 && done < total) return;
    loggedAt = performance.now();
    log(`${UPGRADING}: ${done} of ${total} receipts.`);
  };
}
