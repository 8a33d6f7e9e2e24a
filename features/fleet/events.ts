// Verified receipts as flat JSON, for a SIEM. Commands and paths stay out, since `forget` could not reach them there.
import { InputError } from "../../common/errors.ts";
import { readIfPresent } from "../../common/files.ts";
import { replaceFile } from "../../common/replace-file.ts";
import { jsonLine } from "../../common/terminal.ts";
import { agentOf } from "../../hosts/recorded.ts";
import { type Entry, sequenceOf } from "../../receipt/types.ts";
import type { Machine } from "./machine.ts";
import { withReaderState } from "./reader-home.ts";
import { refreshOrWarn } from "./refresh.ts";
import type { Origin } from "./sql/fleet-store.ts";

const PAGE_RECEIPTS = 2048;

export interface EventOptions {
  cursor?: string;
  cursorFile?: string;
}

function flatten({ receipt, details }: Entry, origin: Origin, machine: Machine | undefined): object {
  const { issuer, credentialSubject: subject } = receipt;
  const { runtime } = issuer;
  const { verdict, missed, coverage, job } = runtime;
  const sections = runtime.event === "policy-change" ? details?.context?.sections : undefined;
  return {
    time: subject.action.timestamp,
    machine: machine?.name,
    machine_id: origin.machine,
    sequence: origin.sequence,
    user: subject.principal.id.replace(/^urn:tool-receipts:uid:/, ""),
    agent: agentOf(runtime) ?? coverage?.agent,
    channel: runtime.channel,
    event: runtime.event,
    session_id: issuer.session_id,
    call: runtime.call,
    tool: runtime.tool_name ?? missed?.tool_name,
    status: subject.outcome.status,
    egress: runtime.egress,
    hosts: details?.hosts,
    verdict: verdict?.decision,
    rule: verdict?.rule,
    enforced: verdict && !verdict.shadow,
    secrets: runtime.secrets,
    secret_kinds: details?.marks?.secrets && [...new Set(details.marks.secrets.map(({ kind }) => kind))],
    gap: missed?.cause,
    changed_sections: Array.isArray(sections) ? sections.filter((name) => typeof name === "string") : undefined,
    agents: coverage?.agents,
    mode: coverage?.mode,
    recording_off: coverage?.lost,
    version: runtime.version,
    job: machine?.job && (job?.id ?? machine.name),
    commit: machine?.vouch?.commit ?? job?.commit,
    exit_code: job?.exit_code,
    details: origin.lack ?? undefined,
  };
}

function idIn(cursor: string, epoch: string): number {
  const [, itsEpoch, id] = /^([0-9a-f]{8})-(\d{1,15})$/.exec(cursor) ?? [];
  if (itsEpoch === epoch) return Number(id);
  const problem = id ? "is of another reader, or of a state that has been made anew" : "is not one that was printed";
  throw new InputError(`The cursor ${cursor.slice(0, 40)} ${problem}. Leave it out to begin with the oldest event.`);
}

/** Resolves once the system has the text, so that a cursor is never saved for events that were not passed on. */
function write(lines: string[]): Promise<void> {
  return new Promise((resolve, reject) =>
    process.stdout.write(`${lines.join("\n")}\n`, (error) => (error ? reject(error) : resolve())),
  );
}

export function printEvents({ cursor: given, cursorFile }: EventOptions): Promise<void> {
  const saved = given ?? (cursorFile === undefined ? undefined : readIfPresent(cursorFile)?.trim() || undefined);
  return withReaderState(async (state, machines) => {
    const { store } = state;
    let last = saved === undefined ? 0 : idIn(saved, store.epoch);
    await refreshOrWarn(state, machines);
    for (let page; (page = await store.entriesAfter(last, PAGE_RECEIPTS)).length > 0; ) {
      const origins = await store.originsOf(page.map(({ receipt }) => sequenceOf(receipt)));
      const lines = page.flatMap((entry) => {
        last = sequenceOf(entry.receipt);
        const origin = origins.get(last);
        const cursor = `${store.epoch}-${last}`;
        return origin ? jsonLine({ cursor, ...flatten(entry, origin, machines.get(origin.machine)) }) : [];
      });
      await write(lines);
      if (cursorFile !== undefined) await replaceFile(cursorFile, `${store.epoch}-${last}\n`);
    }
  });
}
