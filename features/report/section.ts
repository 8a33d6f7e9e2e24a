// What a report is made of, apart from how it is laid out.

import { localTime } from "../../common/time.ts";
import { withCommas } from "../../receipt/text.ts";

/** Text from the store, which a layout has to keep inert. A plain string is our own. */
export type Recorded = { recorded: string };
export type Cell = string | number | Recorded;
export type Line = (string | Recorded)[];

export interface Section {
  title: string;
  tone?: "good" | "warning" | "bad";
  lines: Line[];
  table?: { heading: string[]; rows: Cell[][] };
  /** Small print. */
  remarks?: Line[];
}

export const recorded = (text: string): Recorded => ({ recorded: text });
export const minute = (iso: string): string => localTime(iso).slice(0, -3);
export const sum = <Item>(items: Item[], of: (item: Item) => number): number =>
  items.reduce((all, item) => all + of(item), 0);

export function capped(rows: Cell[][], most: number, indent: Cell[] = [], total = rows.length): Cell[][] {
  return total <= most ? rows : [...rows.slice(0, most), [...indent, `and ${withCommas(total - most)} more`]];
}
