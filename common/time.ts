import { InputError } from "./errors.ts";

export const DAY_MS = 86_400_000;

const UNIT_MS = new Map(Object.entries({ s: 1e3, m: 6e4, h: 36e5, d: 864e5, w: 6048e5 }));
const AGO =
  /^(\d+(?:\.\d+)?) ?(s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?|w(?:eeks?)?)(?: ago)?$/;
const DATE = /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[t ](\d\d?)(:\d\d(?::\d\d(?:\.\d+)?)?) ?(z|utc|[+-]\d\d:?\d\d)?)?$/;
const DAYS_BACK = new Map(Object.entries({ today: 0, yesterday: 1 }));

function fromDate(match: string[], daysOn: number): number {
  const [, year, month = "", day = "", hour, rest, zone = ""] = match;
  const date = new Date(Number(year), Number(month) - 1, Number(day));
  if (date.getMonth() !== Number(month) - 1) return Number.NaN;
  if (hour === undefined) return date.setDate(date.getDate() + daysOn);
  const two = (digits: string): string => digits.padStart(2, "0");
  return Date.parse(`${year}-${two(month)}-${two(day)}T${two(hour)}${rest}${/^[zu]/.test(zone) ? "Z" : zone}`);
}

/** Milliseconds since 1970. A time with no zone is local. A whole day is its start, or with `edge: "end"` its end. */
export function parseTime(typed: string, edge: "start" | "end" = "start", now = Date.now()): number {
  const text = typed.trim().toLowerCase();
  const daysOn = edge === "end" ? 1 : 0;
  if (text === "now") return now;
  const daysBack = DAYS_BACK.get(text);
  if (daysBack !== undefined) {
    const today = new Date(now);
    return new Date(today.getFullYear(), today.getMonth(), today.getDate() - daysBack + daysOn).getTime();
  }
  const [, count, unit = ""] = AGO.exec(text) ?? [];
  const unitMs = UNIT_MS.get(unit.charAt(0));
  if (unitMs !== undefined) return Math.round(now - Number(count) * unitMs);

  const date = DATE.exec(text);
  const time = date ? fromDate(date, daysOn) : Number.NaN;
  if (!Number.isNaN(time)) return time;
  const problem = /^\d\d?[-/.]\d\d?[-/.]\d+/.test(text) ? "could be day first or month first" : "is not a time";
  throw new InputError(`"${typed}" ${problem}. Write 2027-01-31, "2027-01-31 14:00", 8h, 7d, today or yesterday.`);
}

/** `2027-01-31 14:00:05`, in the local zone. */
export function localTime(iso: string): string {
  const date = new Date(iso);
  if (Number.isNaN(date.getTime())) return "(no time)";
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 19).replace("T", " ");
}
