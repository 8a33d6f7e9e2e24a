// Whether the gate enforces in the proxy's folder. It is read from config.toml, since the daemon may be down.
import { homedir } from "node:os";
import { readIfPresent, stampOf } from "../../common/files.ts";
import type { Config } from "../../daemon/config/schema.ts";
import type { Paths } from "../../emitter-sdk/paths.ts";
import type { Enforcement } from "../../mcp-proxy/relay.ts";

/** An edit counts from the next call, but for calls that follow each other faster than this. */
const LOOK_EVERY_MS = 2;
/** TOML has no other way to spell the mode. Without one of these, the slow libraries need not be loaded. */
const MAY_ENFORCE = /enforce|\\/i;

function mayEnforce(path: string): boolean {
  try {
    return MAY_ENFORCE.test(readIfPresent(path) ?? "");
  } catch {
    return true;
  }
}

/** As for the daemon, a broken file leaves the last good one in force. */
async function isEnforcing(paths: Paths): Promise<boolean> {
  const { readConfig } = await import("../../daemon/config/parse.ts");
  const { isWithin, usualSpelling } = await import("../../daemon/policy/places.ts");
  const { projectSettings } = await import("../../daemon/policy/projects.ts");
  let config: Config;
  try {
    config = readConfig(paths.config);
  } catch {
    if (readIfPresent(paths.lastGoodConfig) === undefined) return true;
    config = readConfig(paths.lastGoodConfig);
  }
  const cwd = usualSpelling(process.cwd());
  return projectSettings(config.policy, homedir(), (folder) => isWithin(cwd, folder)).mode === "enforce";
}

export function enforcementIn(paths: Paths): Enforcement {
  let lookedAt = Number.NEGATIVE_INFINITY;
  let stamp = "";
  let mayBeOn = false;
  let isOn = Promise.resolve(false);

  async function settle(): Promise<boolean> {
    const settling = stamp;
    // Where the mode can't be told, no call runs unjudged.
    const found = await isEnforcing(paths).catch(() => true);
    if (stamp === settling) mayBeOn = found;
    return found;
  }

  function look(): void {
    const now = performance.now();
    if (now - lookedAt < LOOK_EVERY_MS) return;
    lookedAt = now;
    const previous = stamp;
    stamp = stampOf(paths.config);
    if (stamp === previous) return;
    mayBeOn = mayEnforce(paths.config) || mayEnforce(paths.lastGoodConfig);
    isOn = mayBeOn ? settle() : Promise.resolve(false);
  }

  return {
    mayBeOn() {
      look();
      return mayBeOn;
    },
    isOn: () => isOn,
  };
}
