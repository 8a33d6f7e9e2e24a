// OpenCode keeps its sessions in SQLite. `opencode export` writes one of them as a JSON value.
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { objectsIn } from "../../arguments.ts";
import type { History, StoredSession, Tables } from "../../transcript/history.ts";
import { stepsIn } from "./messages.ts";

const PAGE_MESSAGES = 64;

/** Each session with the one that the user began, which is itself unless it is a subagent's. */
const FAMILIES = `WITH RECURSIVE family (root, id) AS (
  SELECT id, id FROM session WHERE parent_id IS NULL OR parent_id NOT IN (SELECT id FROM session)
  UNION SELECT root, session.id FROM session JOIN family ON parent_id = family.id)`;

/** A message is updated when a step of it ends, so its parts need not be looked at. */
function sessionsIn(tables: Tables): Promise<StoredSession[]> {
  return tables.all(`${FAMILIES} SELECT root AS id, count(*) AS size, max(time_updated) AS changed,
    (SELECT time_created FROM session WHERE session.id = root) AS created
    FROM family CROSS JOIN message ON session_id = family.id GROUP BY root`);
}

/** The same as a message of an export, with its session. Text is joined, since SQLite refuses JSON that is damaged or deep. */
const MESSAGES = `SELECT id, time_created AS time, '{"session":' || ?1 || ',"id":' || json_quote(id) || ',"info":' || data || ',"parts":[' ||
    ifnull((SELECT group_concat('{"created":' || time_created || ',' || substr(data, 2), ',' ORDER BY id)
      FROM part WHERE message_id = message.id), '') || ']}' AS row
  FROM message WHERE session_id = ?2 AND (time_created, id) > (?3, ?4) ORDER BY time_created, id LIMIT ${PAGE_MESSAGES}`;

async function* rowsOf(tables: Tables, root: string): AsyncGenerator<string[]> {
  const sessions = await tables.all<{ id: string; directory: string }>(
    `WITH RECURSIVE family (id) AS (SELECT ?1 UNION SELECT session.id FROM session JOIN family ON parent_id = family.id)
     SELECT id, directory FROM family JOIN session USING (id) ORDER BY id != ?1, time_created`,
    [root],
  );
  for (const { id, directory } of sessions) {
    const session = JSON.stringify({ id, directory, parentID: id === root ? undefined : root });
    for (let last: { id: string; time: number } | undefined = { id: "", time: -1 }; last; ) {
      const page: { id: string; time: number; row: string }[] = await tables.all(MESSAGES, [
        session,
        id,
        last.time,
        last.id,
      ]);
      yield page.map(({ row }) => row);
      last = page[PAGE_MESSAGES - 1];
    }
  }
}

function databasePath(): string {
  const folder = resolve(process.env.XDG_DATA_HOME || join(homedir(), ".local", "share"), "opencode");
  return resolve(folder, process.env.OPENCODE_DB || "opencode.db");
}

export const history: History = {
  places: () => [databasePath()],
  isTranscript: (path) => /\/opencode[\w-]*\.db$/.test(path),
  beginning: /^SQLite format 3|^\s*\{\s*"info":\s*\{\s*"id":\s*"ses_/,
  database: { sessionsIn, rowsOf },
  rowsOfDocument: ({ info, messages }) => objectsIn(messages).map((message) => ({ ...message, session: info })),
  reader: () => stepsIn,
};
