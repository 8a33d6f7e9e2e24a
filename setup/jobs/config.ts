import { parse, stringify } from "smol-toml";
import { readIfPresent, readNamedFile } from "../../common/files.ts";
import { parseConfig } from "../../daemon/config/parse.ts";
import { homePaths } from "../../emitter-sdk/paths.ts";
import { warn } from "../say.ts";

export interface JobChoices {
  config?: string;
  content?: boolean;
  enforce?: boolean;
}

/** The user's daemon has the port, and a witness knows only the keys that were registered with it. */
const OF_ONE_HOME = ["http", "witnesses", "fleet_reader"];

/** The text of the job's `config.toml`. Unless one is named it is the user's, whose patterns and policy then hold. */
export function configFor({ config: named, content = false, enforce }: JobChoices, isVouchedFor: boolean): string {
  const path = named ?? homePaths().config;
  const text = named === undefined ? (readIfPresent(path) ?? "") : readNamedFile(path);
  parseConfig(text, path);
  const table = parse(text);
  const set = (section: string, members: Record<string, string | boolean>): void => {
    table[section] = Object.assign({}, table[section], members);
  };
  for (const section of named === undefined ? OF_ONE_HOME : []) delete table[section];
  if (named === undefined && table.fleet && !isVouchedFor) {
    warn("This job is not sent to your fleet, which reads a job only if the team's key vouches for it. See --key.");
    delete table.fleet;
  }
  set("content", { keep: content });
  if (enforce !== undefined) set("policy", { mode: enforce ? "enforce" : "shadow" });
  return stringify(table);
}
