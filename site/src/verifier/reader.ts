// What a verified file says, for the dashboard's components. It lives in the worker, and hands over a page at a time.
import { rowOf } from "../../../dashboard/call-row.ts";
import type { ReceiptView } from "../../../dashboard/receipt-view.ts";
import { pageAmong, type SessionPage, sessionPageOf, subjectsOf } from "../../../dashboard/session/page.ts";
import { riskOf } from "../../../features/commands/risk.ts";
import { type PlacedEntry, Positions } from "../../../hosts/recorded.ts";
import { digestOf, signedText } from "../../../receipt/digest.ts";
import type { EntryText } from "../../../receipt/entry.ts";
import { type Content, type Receipt, sequenceOf } from "../../../receipt/types.ts";
import { fold } from "../../../store/views/fold.ts";
import { factsOfSession, summaryOf } from "./session-facts.ts";

/** A tab has only so much memory. */
const MOST_CHARACTERS = 128 * 2 ** 20;

export type Wanted = Partial<Record<"id" | "page" | "at" | "receipt", string>>;

export interface Shown {
  /** Last active first. */
  sessions: SessionPage["summary"][];
  session?: SessionPage;
  receipt?: ReceiptView;
  /** Why nothing can be shown. */
  problem?: string;
}

const headOf = ({ call, receipt }: PlacedEntry): number => call ?? sequenceOf(receipt);
const timeOf = ({ receipt }: PlacedEntry): number => Date.parse(receipt.credentialSubject.action.timestamp);

export class EvidenceReader {
  #texts: EntryText[] = [];
  #characters = 0;
  readonly #entries = new Map<number, PlacedEntry>();
  readonly #sessions = new Map<string, PlacedEntry[]>();
  readonly #contents = new Map<number, Content>();

  /** They come before the verdict, so they are only put aside. */
  add(entries: EntryText[]): void {
    for (const { body, details, content } of entries)
      this.#characters += body.length + (details?.length ?? 0) + (content?.length ?? 0);
    if (this.#characters > MOST_CHARACTERS) this.#texts = [];
    else this.#texts.push(...entries);
  }

  show(wanted: Wanted): Shown {
    if (this.#characters > MOST_CHARACTERS)
      return { sessions: [], problem: "It is too large for this page. Run `receipts ui --from FILE`." };
    try {
      this.#parse();
      const sessions = [...this.#sessions].flatMap(([id, entries]) => summaryOf(id, entries, this.#contents) ?? []);
      const id = wanted.id ?? (sessions.length === 1 ? sessions[0]?.id : undefined);
      const summary = sessions.find((one) => one.id === id);
      const entry = this.#entries.get(Number(wanted.receipt));
      return {
        sessions: sessions.sort((one, other) => other.last - one.last),
        session: summary && this.#pageOf(summary, wanted),
        receipt: entry && this.#viewOf(entry),
      };
    } catch {
      return { sessions: [], problem: "Its receipts are not as tool-receipts writes them." };
    }
  }

  #parse(): void {
    const positions = new Positions();
    // A file can lack a call's first receipt. Its first one in the file then stands for it.
    const firsts = new Map<number, number>();
    for (const { sequence, body, details, content } of this.#texts) {
      const receipt: Receipt = JSON.parse(body);
      const { call, turn } = positions.of(receipt);
      if (call !== undefined && !firsts.has(call)) firsts.set(call, sequence);
      const entry = {
        receipt,
        details: JSON.parse(details ?? "null"),
        call: firsts.get(call ?? 0),
        turn,
        isLeftOut: details === undefined,
      };
      this.#entries.set(sequence, entry);
      if (content) this.#contents.set(sequence, JSON.parse(content));
      const id = receipt.issuer.session_id;
      if (id !== undefined && !this.#sessions.get(id)?.push(entry)) this.#sessions.set(id, [entry]);
    }
    this.#texts = [];
  }

  #pageOf(summary: SessionPage["summary"], wanted: Wanted): SessionPage {
    const all = this.#sessions.get(summary.id) ?? [];
    const heads = all
      .filter((entry) => headOf(entry) === sequenceOf(entry.receipt))
      .sort((one, other) => timeOf(one) - timeOf(other));
    const at = this.#entries.get(Number(wanted.at));
    const { shown, ...paging } = pageAmong(
      heads.map(headOf),
      Number(wanted.page) || undefined,
      at ? subjectsOf(at) : [],
    );
    const onPage = new Set([...shown, ...shown.map((head) => this.#entries.get(head)?.turn)]);
    const entries = all.filter((entry) => onPage.has(headOf(entry)));
    return sessionPageOf({ ...factsOfSession(all), ...paging, summary, entries, contents: this.#contents, at });
  }

  #viewOf(entry: PlacedEntry): ReceiptView {
    const [first = entry, ...later] = [...this.#entries.values()].filter((other) => headOf(other) === headOf(entry));
    const [call, { receipt, details }] = [fold(first, later), entry];
    const content = this.#contents.get(sequenceOf(receipt));
    const risk = riskOf(call, receipt.credentialSubject.action.risk_level);
    return { receipt, details, content, risk, call: { ...call, ...rowOf(call) }, hash: digestOf(signedText(receipt)) };
  }
}
