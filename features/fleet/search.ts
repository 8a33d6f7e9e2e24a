// `list`'s search, over every machine.
import { counted, jsonLine, print, printable, styled } from "../../common/terminal.ts";
import { localTime } from "../../common/time.ts";
import type { Database } from "../../store/database.ts";
import { pagesOfCalls } from "../../store/views/calls.ts";
import type { Call } from "../../store/views/fold.ts";
import { tableHeading, tableRow } from "../report/index.ts";
import { find, needsText, type Search } from "../search/index.ts";
import type { Lack } from "./excerpt.ts";
import type { Machine } from "./machine.ts";
import { withReaderState } from "./reader-home.ts";
import { refreshOrWarn } from "./refresh.ts";
import type { FleetStore } from "./sql/fleet-store.ts";

const NAMED_MACHINES = 20;
const NAME_WIDTH = 16;

const LACKS: Record<Lack, [what: string, advice: string]> = {
  "not forwarded": ["were not forwarded", " Set details = true under [fleet] there, and run `receipts fleet resend`."],
  sealed: ["are sealed", ""],
  erased: ["were erased", ""],
};

type FleetCall = Call & { machine: string; machine_id: string };

export interface Listing {
  /** Default: all. */
  limit?: number;
  json?: boolean;
}

/** With the sequences that they have on their machines. */
async function asOnMachines(store: FleetStore, calls: Call[], machines: Map<string, Machine>): Promise<FleetCall[]> {
  const origins = await store.originsOf(calls.flatMap((call) => [...call.sequences, call.recovered_by ?? 0]));
  const own = (id: number): number => origins.get(id)?.sequence ?? 0;
  return calls.map((call) => {
    const id = origins.get(call.sequence)?.machine ?? "";
    return {
      machine: machines.get(id)?.name ?? id,
      machine_id: id,
      ...call,
      sequence: own(call.sequence),
      sequences: call.sequences.map(own),
      call: call.call && own(call.call),
      recovered_by: call.recovered_by && own(call.recovered_by),
      recovers: undefined,
    };
  });
}

function listed(names: string[]): string {
  const rest = names.length - NAMED_MACHINES;
  return names.toSorted().slice(0, NAMED_MACHINES).join(", ") + (rest > 0 ? ` and ${rest} more` : "");
}

/** What the search could not look at, so that finding nothing is not taken for an answer. */
async function blindSpots(store: FleetStore, search: Search, machines: Map<string, Machine>): Promise<string[]> {
  const fingerprint = search.secret === "any" ? undefined : search.secret;
  const needsDetails = needsText(search) || (search.host ?? search.project ?? fingerprint) !== undefined;
  const lacks = needsDetails ? await store.lacksIn(search.since, search.until) : [];
  const notes = Object.entries(LACKS).flatMap(([lack, [what, advice]]) => {
    const rows = lacks.filter((row) => row.lack === lack);
    const receipts = counted(
      rows.reduce((sum, row) => sum + row.receipts, 0),
      "receipt",
    );
    const names = listed(rows.map(({ machine }) => machines.get(machine)?.name ?? machine));
    return rows.length === 0 ? [] : `The details of ${receipts} ${what}, and so were not searched: ${names}.${advice}`;
  });
  const all = [...machines.values()];
  const strangers = all.filter(({ name, wasRemoved }) => name === undefined && !wasRemoved).length;
  const trimmed = all.reduce((latest, machine) => Math.max(latest, machine.trimmed?.time ?? 0), 0);
  return [
    ...notes,
    strangers > 0 && `Not enrolled, and so not searched: ${counted(strangers, "machine")}. See \`receipts fleet\`.`,
    trimmed > (search.since ?? 0) && `Receipts up to ${localTime(new Date(trimmed).toISOString())} were trimmed.`,
  ].filter((note) => note !== false);
}

/** `searchFor` gets the store, in which it can complete a session's id. */
export function searchFleet(searchFor: (store: Database) => Promise<Search>, { limit, json }: Listing): Promise<void> {
  return withReaderState(async (state, machines) => {
    await refreshOrWarn(state, machines);
    const { store } = state;
    const search = await searchFor(store.database);
    const found = await find(store.database, search, { limit: limit && limit + 1 });
    const row = (call: FleetCall): string => `${printable(call.machine).padEnd(NAME_WIDTH)}  ${tableRow(call)}`;
    if (!json) await print(`${styled("dim", "MACHINE".padEnd(NAME_WIDTH))}  ${tableHeading()}`);
    for await (const calls of pagesOfCalls(store.database, found.slice(0, limit).reverse())) {
      await print(...(await asOnMachines(store, calls, machines)).map(json ? jsonLine : row));
    }

    const notes = (await blindSpots(store, search, machines)).map((note) => printable(`Note: ${note}`));
    if (json) return void process.stderr.write(notes.map((note) => `${note}\n`).join(""));
    if (found.length === 0) await print(notes.length > 0 ? "No match in what could be searched." : "Nothing matches.");
    if (found.length > (limit ?? found.length))
      await print(styled("dim", `Showing the newest ${limit}. There are more: add --all, or --limit N.`));
    await print(...notes);
  });
}
