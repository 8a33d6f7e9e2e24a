import { createHmac } from "node:crypto";
import { homedir } from "node:os";
import sodium from "sodium-native";
import type { Surroundings } from "../../policy/conduct.ts";
import { MARK_LENGTH } from "../../policy/memory.ts";
import { ownerOfKind } from "../../policy/owners.ts";
import { HOME_FOLDER, isWithin, resolvePath } from "../../policy/places.ts";
import type { Settings } from "../../prepare/settings.ts";
import { branchOf, rootOf } from "./repository.ts";

const OWN_HOME = homedir();
const MARKED_BYTES = 1024;

/** SipHash, under a key derived from the home's. A page has thousands of cues, and an HMAC costs ten times as much. */
function markWith(fingerprintKey: Uint8Array): Surroundings["mark"] {
  const key = createHmac("sha256", fingerprintKey)
    .update("\0taint")
    .digest()
    .subarray(0, sodium.crypto_shorthash_KEYBYTES);
  const [input, digest] = [Buffer.alloc(MARKED_BYTES), Buffer.alloc(sodium.crypto_shorthash_BYTES)];
  return (text) => {
    sodium.crypto_shorthash(digest, input.subarray(0, input.write(text)), key);
    return digest.toString("base64url", 0, (MARK_LENGTH * 6) / 8);
  };
}

type Shared = Omit<Surroundings, "cwd" | "home">;
const sharedBy = new WeakMap<Settings, Shared>();

function sharedOf({ config, home, redactor, fingerprintKey }: Settings): Shared {
  return {
    policy: config.policy,
    receiptsHome: home,
    daemonPid: process.pid,
    branchOf,
    rootOf,
    mark: markWith(fingerprintKey),
    secretsIn(text) {
      const owners = new Set<string | undefined>();
      redactor.text(text, ({ kind, value }) => owners.add(ownerOfKind(kind, value)));
      return [...owners].filter((owner) => owner !== undefined);
    },
  };
}

/** The daemon may be another user than the agent, whose home then has to be told from its folder. */
export function surroundingsOf(settings: Settings, given = "$PWD"): Surroundings {
  const shared = sharedBy.get(settings) ?? sharedOf(settings);
  sharedBy.set(settings, shared);
  const cwd = resolvePath("$PWD", given);
  const home = OWN_HOME !== "/" && isWithin(cwd, OWN_HOME) ? OWN_HOME : (HOME_FOLDER.exec(cwd)?.[0] ?? OWN_HOME);
  return { ...shared, cwd, home };
}
