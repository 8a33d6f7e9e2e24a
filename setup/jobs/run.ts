// `receipts run`: records one command in a home of its own, and leaves only a file of evidence.
import { resolve } from "node:path";
import { isOnPath } from "../../common/path-search.ts";
import { parseConfig } from "../../daemon/config/parse.ts";
import { startDaemon, command as tell } from "../../daemon/lifecycle/process.ts";
import { messageOf } from "../../emitter-sdk/errors.ts";
import type { Paths } from "../../emitter-sdk/paths.ts";
import { readKey } from "../../features/keys/index.ts";
import { undeliveredIn } from "../../features/outbox/index.ts";
import { verifyFile } from "../../features/verify/index.ts";
import type { Agent } from "../../hosts/agent.ts";
import { loadAgents } from "../../hosts/load-agent.ts";
import { LAYERS } from "../../receipt/layers.ts";
import { didOf } from "../../receipt/public-key.ts";
import { counted } from "../../receipt/text.ts";
import type { JobFacts } from "../../receipt/types.ts";
import { signVouch } from "../../receipt/vouch.ts";
import { warn } from "../say.ts";
import { Command, exitCodeOf } from "./command.ts";
import { configFor, type JobChoices } from "./config.ts";
import { checkOutput, endChain, writeEvidence } from "./evidence.ts";
import { beginJob, createJobHome, deleteJobHome, stopJobDaemon } from "./home.ts";
import { addJobHooks, removeJobHooks } from "./hooks.ts";
import { identifyJob } from "./identity.ts";
import { Journal } from "./journal.ts";
import { type TeamKey, takeTeamKey } from "./team-key.ts";

export interface JobOptions extends JobChoices {
  output: string;
  key?: string;
}

function isExpected({ programs }: Agent, words: string[]): boolean {
  const named = words.join(" ").split(/[^\w-]+/);
  return programs.some((program) => named.includes(program) || isOnPath(program));
}

/** Returns the chain's first key. */
async function beginChain(paths: Paths, job: JobFacts, team: TeamKey | undefined): Promise<Uint8Array> {
  await startDaemon(paths);
  const key = readKey(paths.publicKey);
  const claims = { key: didOf(key), name: job.id, job: true, commit: job.commit ?? "" };
  if (team) await tell(paths, "vouch", { vouch: signVouch(claims, team.signer) });
  return key;
}

/** A file that does not verify stays too: it shows what was done to the store. */
async function checkEvidence(output: string, key: Uint8Array): Promise<void> {
  const { flaw, receipts, gaps } = await verifyFile(output, { key });
  if (flaw) throw new Error(`${output} does not verify. ${flaw.message}`);
  warn(`${output} has the job's ${counted(receipts, "receipt")}${gaps > 0 ? `, with ${counted(gaps, "gap")}` : ""}.`);
}

async function awaitDelivery(paths: Paths, isUrgent: () => boolean): Promise<void> {
  if (!(await stopJobDaemon(paths, isUrgent))) return;
  for (const { section, receipts } of await undeliveredIn(paths)) {
    warn(`[${section}] did not get ${counted(receipts, "receipt")} of this job. They are only in the file.`);
  }
}

async function cleanUp(journal: Journal, agents: Agent[], isUrgent: () => boolean): Promise<void> {
  await removeJobHooks(journal, agents);
  if (journal.home !== undefined) await deleteJobHome(journal.home, isUrgent);
}

/** Returns the command's exit code, or 1 in place of 0 if there is no sound evidence. Throws if it was not started. */
export async function runJob(words: string[], options: JobOptions): Promise<number> {
  const command = new Command(words);
  const isUrgent = (): boolean => command.isUrgent;
  const team = takeTeamKey(options.key);
  const output = resolve(options.output);
  checkOutput(output);
  const config = configFor(options, team !== undefined);
  const job = identifyJob(process.env);
  const agents = await loadAgents();
  const expected = agents.filter((agent) => isExpected(agent, words));

  const journal = new Journal();
  try {
    await cleanUp(journal, agents, isUrgent);
    const paths = await createJobHome();
    journal.home = paths.home;
    await beginJob(paths, job, config);
    await addJobHooks(paths, parseConfig(config, paths.config), journal, { agents, expected });
    const key = await beginChain(paths, job, team);
    for (const line of expected.flatMap(({ advice }) => advice.job ?? [])) warn(line);

    const env = { ...process.env, RECEIPTS_HOME: paths.home };
    const ending = await command.run(env, team?.cameOnStdin ? "ignore" : "inherit");
    try {
      await endChain(paths, { ...job, ...ending }, isUrgent);
      await writeEvidence(paths, output, options.content ? LAYERS : ["details"]);
      await removeJobHooks(journal, agents);
      await checkEvidence(output, key);
    } catch (error) {
      warn(`The job has no sound evidence. ${messageOf(error)}`);
      warn(`What is left of its home stays in ${paths.home}.`);
      await stopJobDaemon(paths, isUrgent);
      journal.home = undefined;
      return exitCodeOf(ending) || 1;
    }
    await awaitDelivery(paths, isUrgent);
    return exitCodeOf(ending);
  } finally {
    await cleanUp(journal, agents, isUrgent);
    journal.close();
  }
}
