import { createHmac } from "node:crypto";
import { homedir } from "node:os";
import sodium from "sodium-native";
import { LIMITS } from "../policy/limits.ts";
import { FINGERPRINT_LENGTH } from "../policy/memory.ts";
import { ownerOfKind } from "../policy/owners.ts";
import { HOME_FOLDER, isWithin, resolvePath, usualSpelling } from "../policy/places.ts";
import { projectSettings } from "../policy/projects.ts";
import type { Surroundings } from "../policy/surroundings.ts";
import type { Settings } from "./settings.ts";

const OWN_HOME = usualSpelling(homedir());
const PHRASE_BYTES = 1024;

/** SipHash, under a key derived from the home's. A page has thousands of phrases, and an HMAC costs ten times as much. */
function fingerprintWith(fingerprintKey: Uint8Array): Surroundings["fingerprint"] {
  const key = createHmac("sha256", fingerprintKey)
    .update("\0taint")
    .digest()
    .subarray(0, sodium.crypto_shorthash_KEYBYTES);
  const [input, digest] = [Buffer.alloc(PHRASE_BYTES), Buffer.alloc(sodium.crypto_shorthash_BYTES)];
  return (text) => {
    sodium.crypto_shorthash(digest, input.subarray(0, input.write(text)), key);
    return digest.toString("base64url", 0, (FINGERPRINT_LENGTH * 6) / 8);
  };
}

/** By folder, since working them out costs as much as judging a command. */
const known = new WeakMap<Settings, Map<string, Surroundings>>();
const KNOWN_FOLDERS = 256;

function surroundingsIn(
  cwd: string,
  { config: { policy }, home: receiptsHome, redactor, fingerprintKey }: Settings,
): Surroundings {
  // The daemon may be another user than the agent, whose home then has to be told from its folder.
  const home = OWN_HOME !== "/" && isWithin(cwd, OWN_HOME) ? OWN_HOME : (HOME_FOLDER.exec(cwd)?.[0] ?? OWN_HOME);
  return {
    policy,
    cwd,
    project: projectSettings(policy, home, (folder) => isWithin(cwd, folder)),
    home,
    receiptsHome: usualSpelling(receiptsHome),
    daemonPid: process.pid,
    fingerprint: fingerprintWith(fingerprintKey),
    secretsIn(text) {
      const owners = new Set<string | undefined>();
      redactor.text(text, ({ kind, value }) => owners.add(ownerOfKind(kind, value)));
      return [...owners].filter((owner) => owner !== undefined);
    },
  };
}

export function surroundingsOf(settings: Settings, given = "$PWD"): Surroundings {
  const cwd = given.length > LIMITS.pathLength ? "$PWD" : given;
  const folders = known.get(settings) ?? new Map<string, Surroundings>();
  const found = folders.get(cwd);
  if (found) return found;
  if (folders.size >= KNOWN_FOLDERS) folders.clear();
  const surroundings = surroundingsIn(usualSpelling(resolvePath("$PWD", cwd)), settings);
  known.set(settings, folders.set(cwd, surroundings));
  return surroundings;
}
