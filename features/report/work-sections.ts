// The sections that say why, what changed and which commit.

import { counted } from "../../common/terminal.ts";
import { capitalized, withCommas } from "../../receipt/text.ts";
import { filesChanged } from "../../store/views/describe.ts";
import type { Report } from "./gather.ts";
import { ROWS } from "./limits.ts";
import { type Cell, capped, type Line, minute, recorded, type Section } from "./section.ts";

const SHORT_ID = 8;
const short = (id: string): Cell => recorded(id.slice(0, SHORT_ID));

export function sessions({ sessions: total, latest_sessions: latest }: Report): Section | undefined {
  if (latest.length === 0) return undefined;
  const rows = latest.map(({ id, first, agent, folder, title, prompt, calls }) => [
    short(id),
    minute(new Date(first).toISOString()),
    recorded(agent ?? ""),
    recorded(folder?.split("/").findLast(Boolean) ?? ""),
    calls,
    title === null ? (prompt === null ? "(none)" : "(not kept)") : recorded(title),
  ]);
  return {
    title: latest.length < total ? `The latest ${latest.length} sessions` : "Sessions",
    lines: [],
    table: { heading: ["Session", "Began", "Agent", "Project", "Calls", "First prompt"], rows },
  };
}

export function files({ files: all, unwatched_commands: unwatched }: Report): Section {
  const remarks: Line[] = unwatched
    ? [["Where the workspace recorder did not look, only what editing tools reported is known."]]
    : [];
  if (all.length === 0)
    return { title: unwatched ? "No files known to have changed" : "No files changed", lines: [], remarks };
  const rows = all.map(({ path, status, changes }) => [
    path === null ? "(details erased, sealed or left out)" : recorded(path),
    recorded(status ?? ""),
    changes,
  ]);
  const named = all.filter(({ path }) => path !== null).length;
  return {
    title: capitalized(filesChanged(named, named < all.length)),
    lines: [],
    table: { heading: ["File", "Now", "Changes"], rows: capped(rows, ROWS.files) },
    remarks,
  };
}

export function commits({ commits: { total, hidden, latest } }: Report): Section | undefined {
  if (total === 0) return undefined;
  const rows = latest.map(({ sha, time, session, call, subject }) => [
    short(sha),
    minute(time),
    short(session),
    `${call}`,
    recorded(subject),
  ]);
  const heading = ["Commit", "Time", "Session", "Call", "Subject"];
  return {
    title: counted(total, "commit"),
    lines: [],
    table: rows.length === 0 ? undefined : { heading, rows: capped(rows, ROWS.commits, [], total - hidden) },
    remarks: hidden === 0 ? [] : [[`The details of ${counted(hidden, "commit")} are erased, sealed or left out.`]],
  };
}

export function failedChecks({ commits: { total, hidden, latest } }: Report): Section | undefined {
  const rows = latest.flatMap(({ sha, subject, after_failed_check: check }) =>
    check ? [[short(sha), recorded(subject), `${check.call}`, recorded(check.command)]] : [],
  );
  const among =
    latest.length < total ? `, among the ${hidden > 0 ? "known" : "latest"} ${withCommas(latest.length)}` : "";
  if (rows.length === 0)
    return latest.length > 0 ? { title: `None committed after a failed check${among}`, lines: [] } : undefined;
  return {
    title: `${withCommas(rows.length)} committed after a failed check${among}`,
    tone: "warning",
    lines: [],
    table: { heading: ["Commit", "Subject", "Receipt", "The check that had failed"], rows: capped(rows, ROWS.commits) },
  };
}

export function packages({ packages: all }: Report): Section | undefined {
  if (all.length === 0) return undefined;
  const rows = all.map((row) => [recorded(row.name), recorded(row.manager), `${row.last_sequence}`]);
  return {
    title: `${counted(all.length, "package")} installed`,
    lines: [],
    table: { heading: ["Package", "With", "Last receipt"], rows: capped(rows, ROWS.packages) },
  };
}
