import { readFileSync } from "node:fs";
import { InputError, unreadable } from "../../common/errors.ts";
import { columns, counted, jsonBlock, print, printable, shortened } from "../../common/terminal.ts";
import type { Judgement } from "../../daemon/policy/judge.ts";
import { settingsOf } from "../../daemon/prepare/settings.ts";
import { homePaths, type Paths } from "../../emitter-sdk/paths.ts";
import { configToTry } from "../../features/replay/candidate.ts";
import { type Change, emptyReplay, type Replay, replay } from "../../features/replay/replay.ts";
import { defineCommand, withStore } from "../command.ts";
import type { Group } from "../help.ts";
import { JSON_OPTION, PERIOD_OPTIONS, POLICY_OPTION, resolveSession, SESSION_OPTION } from "../options.ts";

const SHOWN_CHANGES = 50;
const SUMMARY_WIDTH = 100;

function fingerprintKeyOf(paths: Paths): Uint8Array {
  try {
    return readFileSync(paths.fingerprintKey);
  } catch (error) {
    const { message } = unreadable(paths.fingerprintKey, error);
    throw new InputError(`${message} Replaying needs it to follow taint: run this as the daemon's user, or with sudo.`);
  }
}

const inWords = (verdict: Judgement | null): string =>
  verdict ? [verdict.decision, verdict.rule].join(" ").trim() : "not judged";

function changeRow({ sequence, tool = "", summary, before, after }: Change): string[] {
  return [`${sequence}`, inWords(before), inWords(after), shortened(tool, 40), shortened(summary, SUMMARY_WIDTH)].map(
    printable,
  );
}

function linesOf({
  calls,
  judged,
  not_judged: obstacles,
  interrupted,
  interruption_rate: rate,
  rules,
  changes,
}: Replay): string[] {
  const why = Object.entries(obstacles).map(([obstacle, count]) => `${count} ${obstacle}`);
  const fired = Object.entries(rules).map(([name, rule]) => [printable(name), rule.decision, `${rule.calls}`]);
  const more = changes.length - SHOWN_CHANGES;
  return [
    `Judged ${counted(judged, "call")} again. ${calls - judged} could not be judged again${why.length > 0 ? ` (${why.join(", ")})` : ""}.`,
    `Enforcing would interrupt ${counted(interrupted, "call")}: an interruption rate of ${(rate * 100).toFixed(2)}%.`,
    ...(fired.length > 0 ? ["", ...columns([["RULE", "DECISION", "CALLS"], ...fired])] : []),
    "",
    changes.length === 0 ? "No verdict would change." : `${counted(changes.length, "verdict")} would change:`,
    ...(changes.length > 0
      ? columns([["SEQ", "RECORDED", "NOW", "TOOL", "WHAT"], ...changes.slice(-SHOWN_CHANGES).map(changeRow)])
      : []),
    ...(more > 0 ? [`These are the latest. --json lists the other ${more} too.`] : []),
  ];
}

export const group: Group = "gate";

export default defineCommand({
  command: "replay [file]",
  describe: "Run today's policy, or a candidate, over the recorded calls, to see whether enforcing is safe",
  builder: (yargs) =>
    yargs
      .positional("file", { type: "string", describe: "The same as --policy" })
      .options({ policy: POLICY_OPTION, session: SESSION_OPTION, ...PERIOD_OPTIONS, json: JSON_OPTION })
      .conflicts("file", "policy")
      .example("$0 replay --since 7d", "How often enforcing would have interrupted this week")
      .example("$0 replay --policy candidate.toml", "What a new rule or exception would change"),
  async handler({ file, policy = file, session, since, until, json }) {
    const config = configToTry(homePaths(), policy);
    const result = await withStore(async (database, paths) => {
      const settings = settingsOf({ config, fingerprintKey: fingerprintKeyOf(paths), home: paths.home });
      const id = session === undefined ? undefined : await resolveSession(database, session);
      return replay(database, { session: id, since, until }, settings);
    }, emptyReplay);
    await print(...(json ? [jsonBlock(result)] : linesOf(result)));
  },
});
