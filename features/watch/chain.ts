import { shortened } from "../../common/terminal.ts";
import type { Agent } from "../../hosts/agent.ts";
import { type Receipt, sequenceOf } from "../../receipt/types.ts";
import { WITNESS_REFUSAL } from "../../receipt/witnesses.ts";
import type { Database } from "../../store/database.ts";
import { extentOf } from "../../store/entries.ts";
import { openStore } from "../../store/open.ts";
import { alarmingBetween } from "../../store/queries/alerts.ts";
import { callsAt } from "../../store/views/calls.ts";
import { summaryOf } from "../../store/views/describe.ts";
import type { Call } from "../../store/views/fold.ts";
import { type Alert, alertOf, WATCHING } from "./alert.ts";
import type { HookFilesWatch } from "./hook-files.ts";
import type { JournalWatch } from "./journal.ts";

function denialOf({ issuer: { runtime } }: Receipt, call: Call): Alert | undefined {
  const what = shortened(`${call.tool_name} ${summaryOf(call)}`, 200);
  const { verdict, cause, channel, recovers } = runtime;
  if (verdict?.decision === "deny") {
    return alertOf("denial", `${verdict.shadow ? "Would deny" : "Denied"} by ${verdict.rule}: ${what}`, { call });
  }
  // The host's refusal of what the gate denied is no second denial, and imported history is no news.
  const isNews = call.verdict?.decision !== "deny" && (channel !== "transcript" || recovers !== undefined);
  return cause === "denied" && isNews ? alertOf("denial", `Denied by the host: ${what}`, { call }) : undefined;
}

/** Notices the receipts that are signed from `start` on. The store is opened for each look, since it may be replaced. */
export class ChainWatch {
  readonly #path: string;
  readonly #journal: JournalWatch;
  readonly #hookFiles: HookFilesWatch;
  readonly #agents: Agent[];
  #seen = 0;

  constructor(path: string, journal: JournalWatch, hookFiles: HookFilesWatch, agents: Agent[]) {
    this.#path = path;
    this.#journal = journal;
    this.#hookFiles = hookFiles;
    this.#agents = agents;
  }

  async start(): Promise<void> {
    const store = await openStore(this.#path);
    if (store) this.#seen = (await extentOf(store).finally(() => store.close())).last;
  }

  async *look(): AsyncGenerator<Alert> {
    const store = await openStore(this.#path);
    try {
      const last = store ? (await extentOf(store)).last : 0;
      this.#seen = Math.min(this.#seen, last);
      while (store && this.#seen < last) yield* this.#upTo(store, Math.min(last, this.#seen + WATCHING.receiptsAtOnce));
    } finally {
      await store?.close();
    }
  }

  async *#upTo(store: Database, last: number): AsyncGenerator<Alert> {
    const receipts = (await alarmingBetween(store, this.#seen, last)).map(({ receipt }) => receipt);
    const calls = await callsAt(store, receipts.map(sequenceOf));
    this.#seen = last;
    for (const [index, receipt] of receipts.entries()) {
      const call = calls[index];
      const alert = call && this.#alertFor(receipt, call);
      if (alert) yield alert;
    }
  }

  #alertFor(receipt: Receipt, call: Call): Alert | undefined {
    const { channel, event } = receipt.issuer.runtime;
    if (channel === "daemon" && event === "gap") {
      if (this.#journal.wasAnnounced(receipt.credentialSubject.action.id)) return undefined;
      return alertOf("gap", `A gap: ${summaryOf(call)}`, { call });
    }
    if (channel === "daemon" && event === WITNESS_REFUSAL) return alertOf(event, summaryOf(call), { call });
    const agent = this.#agents.find(({ id }) => id === channel);
    const changed = agent?.changedSettings?.(event, call.context ?? {});
    if (!agent || changed === undefined) return denialOf(receipt, call);

    // A file that is being watched gives its own alert, and only if its hooks changed.
    const file = changed || undefined;
    if (file !== undefined && !this.#hookFiles.addSettings(agent, file)) return undefined;
    return alertOf("hooks-changed", `Settings changed, and may hold hooks: ${file ?? "a file"}`, { call, file });
  }
}
