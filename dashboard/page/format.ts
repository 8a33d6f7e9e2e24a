// Times are in the browser's zone and language.
import { printable } from "../../receipt/text.ts";

type Time = number | string;

/** Made on first use: loading a locale would hold up the page's first request. */
function formatter(options: Intl.DateTimeFormatOptions): (time: Time) => string {
  let format: Intl.DateTimeFormat | undefined;
  return (time) => {
    format ??= new Intl.DateTimeFormat(undefined, options);
    return Number.isNaN(new Date(time).getTime()) ? "(no time)" : format.format(new Date(time));
  };
}

export const day = formatter({ month: "short", day: "numeric" });
export const date = formatter({ dateStyle: "medium" });
export const minute = formatter({ timeStyle: "short", hourCycle: "h23" });
export const second = formatter({ timeStyle: "medium", hourCycle: "h23" });
export const number = (count: number): string => count.toLocaleString("en");

export function moment(time: Time): string {
  const isThisYear = new Date(time).getFullYear() === new Date().getFullYear();
  return `${isThisYear ? day(time) : date(time)}, ${minute(time)}`;
}

/** A number and its unit stay on one line. */
export function duration(ms: number): string {
  if (ms < 1000) return `${Math.max(ms, 0)}\u00a0ms`;
  if (ms < 60_000) return `${(ms / 1000).toFixed(ms < 10_000 ? 1 : 0)}\u00a0s`;
  const minutes = Math.round(ms / 60_000);
  if (minutes >= 48 * 60) return `${Math.round(minutes / 60 / 24)}\u00a0days`;
  return minutes < 60 ? `${minutes}\u00a0min` : `${Math.floor(minutes / 60)}\u00a0h ${minutes % 60}\u00a0min`;
}

/** Recorded text of several lines. Characters that would hide or reorder some of it are spelled out. */
export function inertLines(text: string): string {
  return text.split("\n").map(printable).join("\n");
}

export function projectName(folder: string | null): string {
  return printable(folder?.split("/").findLast(Boolean) ?? folder ?? "Unknown folder");
}

/** Where its first prompt is not kept, its folder has to do. */
export function sessionTitle({
  id,
  title,
  folder,
}: {
  id: string;
  title: string | null;
  folder: string | null;
}): string {
  return printable(title ?? (folder === null ? `Session ${id.slice(0, 8)}` : projectName(folder)));
}

export function period(first: number, last: number): string {
  return date(first) === date(last)
    ? `${moment(first)}, for ${duration(last - first)}`
    : `${moment(first)} to ${moment(last)}`;
}
