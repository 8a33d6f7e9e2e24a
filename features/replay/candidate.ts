import { readNamedFile } from "../../common/files.ts";
import { parseConfig, readConfig } from "../../daemon/config/parse.ts";
import type { Config } from "../../daemon/config/schema.ts";
import type { Paths } from "../../emitter-sdk/paths.ts";

/** Today's configuration, or a candidate's. Either, if broken, is an error that names the place. */
export function configToTry(paths: Paths, candidate: string | undefined): Config {
  return candidate === undefined ? readConfig(paths.config) : parseConfig(readNamedFile(candidate), candidate);
}
