import { columns, counted, jsonLine, print, printable, shortened } from "../../common/terminal.ts";
import { localTime } from "../../common/time.ts";
import { type Secret, secretsOf } from "../../store/views/secrets.ts";
import { defineCommand, withStore } from "../command.ts";
import type { Group } from "../help.ts";
import { PERIOD_OPTIONS, resolveSession, SESSION_OPTION } from "../options.ts";

const HEADING = ["KIND", "FINGERPRINT", "FIRST SEEN", "LAST SEEN", "LAST SEQ", "TOOLS", "PLACES"];

function rowOf({ kind, fingerprint, first, last, last_sequence: sequence, tools, places, files }: Secret): string[] {
  const cells = [kind, fingerprint.slice(0, 11), localTime(first), localTime(last), `${sequence}`];
  return [...cells, shortened(tools.join(", "), 40), shortened([...files, ...places].join(", "), 200)].map(printable);
}

export const group: Group = "read";

export default defineCommand({
  command: "secrets",
  describe: "List the credentials that an agent saw or sent, to rotate them. Never their values",
  builder: (yargs) =>
    yargs
      .options({ session: SESSION_OPTION, ...PERIOD_OPTIONS, json: { type: "boolean", describe: "Print JSON Lines" } })
      .example("$0 secrets --since 7d", "What to rotate after this week"),
  handler: ({ session, since, until, json }) =>
    withStore(
      async (database) => {
        const sessionId = session === undefined ? undefined : await resolveSession(database, session);
        const secrets = await secretsOf(database, { session: sessionId, since, until });
        const table = secrets.length > 0 ? columns([HEADING, ...secrets.map(rowOf)]) : [];
        const lines = json ? secrets.map(jsonLine) : [...table, `${counted(secrets.length, "secret")} to rotate.`];
        for (const line of lines) await print(line);
      },
      () => {},
    ),
});
