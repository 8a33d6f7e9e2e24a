// What `import` and `reconcile` share: running with progress, and saying what came of it.

import { counted, jsonLine, Progress, print, printable } from "../../common/terminal.ts";
import type { Paths } from "../../emitter-sdk/paths.ts";
import { HOSTS } from "../../hosts/index.ts";
import { type Job, type Reconciled, reconcile } from "./reconcile.ts";

export const AGENT_OPTION = {
  type: "string",
  choices: HOSTS.filter(({ history }) => history).map(({ id }) => id),
  describe: "Read only this agent's",
} as const;

const megabytes = (bytes: number): string => `${(bytes / 1e6).toFixed(1)} MB`;

function inWords({ places, transcripts, calls, endings, prompts, replies, gaps, recovered }: Reconciled): string[] {
  if (transcripts === 0) return [`No transcripts are in ${places.map(printable).join(" or ")}.`];
  const parts = [
    calls > 0 && counted(calls, "call"),
    endings > 0 && `the outcome of ${counted(endings, "known call")}`,
    prompts > 0 && counted(prompts, "prompt"),
    replies > 0 && `${replies} ${replies === 1 ? "reply" : "replies"}`,
  ].filter((part) => part !== false);
  const added = [parts.slice(0, -1).join(", "), parts.at(-1)].filter(Boolean).join(" and ");
  const nothing = recovered > 0 ? "No call was missing." : "Nothing is new.";
  return [
    `Checked ${counted(transcripts, "transcript")}. ${added ? `Added ${added}.` : nothing}`,
    gaps > 0 &&
      `${counted(gaps, "call")} since setup had been reported by no hook. \`receipts doctor\` looks for the cause.`,
    recovered > 0 && `Recovered ${counted(recovered, "gap")}.`,
    added !== "" && "See them with `receipts list --channel transcript`.",
  ].filter((line) => line !== false);
}

/** Exits 2 if a whole file was unreadable. An unreadable line is only reported. */
export async function reconcileAndTell(paths: Paths, job: Job, json: boolean | undefined): Promise<void> {
  const progress = new Progress();
  const onProgress: Job["onProgress"] = (bytes, total, { calls }) =>
    progress.show(`Read ${megabytes(bytes)} of ${megabytes(total)}, and added ${counted(calls, "call")}`);
  const report = await reconcile(paths, { ...job, onProgress }).finally(() => progress.clear());

  const { problems, unreadableFiles, unreadableLines } = report;
  const unnamed = unreadableFiles + unreadableLines - problems.length;
  const more = unnamed > 0 ? [`And ${counted(unnamed, "more problem")} like these.`] : [];
  for (const problem of [...problems, ...more]) process.stderr.write(`receipts: ${printable(problem)}\n`);
  if (unreadableFiles > 0) process.exitCode = 2;
  if (json) await print(jsonLine({ ...report, places: undefined, problems: undefined }));
  else await print(...inWords(report));
}
