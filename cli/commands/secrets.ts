import { columns, counted, jsonLine, print, printable, shortened } from "../../common/terminal.ts";
import { localTime } from "../../common/time.ts";
import { filterOf } from "../../features/search/index.ts";
import { whereSeen } from "../../store/views/describe.ts";
import { type Secret, type Secrets, secretsOf } from "../../store/views/secrets.ts";
import { checkShown, defineCommand, withStore } from "../command.ts";
import { AGENT_OPTION, PROJECT_OPTION } from "../filters.ts";
import type { Group } from "../help.ts";
import { PERIOD_OPTIONS, resolveSession, SESSION_OPTION } from "../options.ts";

const HEADING = ["KIND", "FINGERPRINT", "FIRST SEEN", "LAST SEEN", "CALLS", "LAST SEQ", "WHERE"];

function rowOf(secret: Secret): string[] {
  const { kind, fingerprint, first, last, calls, last_sequence: sequence } = secret;
  const cells = [kind, fingerprint.slice(0, 11), localTime(first), localTime(last), `${calls}`, `${sequence}`];
  return [...cells, shortened(whereSeen(secret), 200)].map(printable);
}

function inWords({ secrets, erased }: Secrets): string[] {
  const table = secrets.length > 0 ? columns([HEADING, ...secrets.map(rowOf)]) : [];
  const advice = secrets.length > 0 ? " `receipts list --secret FINGERPRINT` shows the calls of one." : "";
  const gone = `Secrets were seen in ${counted(erased, "call")} whose details are erased, so it is not known which.`;
  return [...table, `${counted(secrets.length, "secret")} to rotate.${advice}`, ...(erased > 0 ? [gone] : [])];
}

export const group: Group = "read";

export default defineCommand({
  command: "secrets",
  describe: "List the credentials that an agent saw or sent, to rotate them. Never their values",
  builder: (yargs) =>
    yargs
      .options({
        session: SESSION_OPTION,
        ...PERIOD_OPTIONS,
        project: PROJECT_OPTION,
        agent: AGENT_OPTION,
        json: { type: "boolean", describe: "Print JSON Lines" },
      })
      .example("$0 secrets --since 7d", "What to rotate after this week"),
  handler: ({ session, since, until, project, agent, json }) =>
    withStore(
      async (database, paths) => {
        const sessionId = session === undefined ? undefined : await resolveSession(database, session);
        const filter = await filterOf(database, { session: sessionId, since, until, project, agent });
        const found = await secretsOf(database, filter);
        const lines = json ? found.secrets.map(jsonLine) : inWords(found);
        for (const line of lines) await print(line);
        await checkShown(paths, { sequences: found.secrets.map((secret) => secret.last_sequence) });
      },
      () => {},
    ),
});
