// A chain with two interleaved sessions and a key rotation in their midst, for tests of bundles and verifiers.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Test } from "tap";
import { Home } from "./home.ts";

export const OTHER_SESSION = "another-session";

export async function recordSessions(t: Test, session: string, othersBetween = 2) {
  const home = await Home.started(t);
  const emitter = await home.connect();
  const emit = (sessionId: string, command: string) => emitter.emit({ tool: "Bash", sessionId, input: { command } });
  for (let round = 1; round <= 6; round++) {
    await Promise.all(Array.from({ length: othersBetween }, () => emit(OTHER_SESSION, "cat other-business")));
    await emit(session, `echo step-${round}`);
    if (round === 3) await home.cli("key", "rotate");
  }
  await emit(OTHER_SESSION, "cat other-business");
  await emitter.close();

  const bundle = async (id: string, ...more: string[]) => {
    const { code, stderr } = await home.cli("bundle", "--session", id, "--output", "bundle.json", ...more);
    if (code !== 0) throw new Error(stderr);
    return readFileSync(join(home.folder, "bundle.json"), "utf8");
  };
  return { home, bundle, pem: readFileSync(home.paths.publicKey, "utf8") };
}
