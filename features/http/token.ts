import { randomBytes, randomUUID } from "node:crypto";
import { chmodSync, existsSync, linkSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { codeOf } from "../../emitter-sdk/errors.ts";
import type { Paths } from "../../emitter-sdk/paths.ts";
import { HTTP_LIMITS } from "./limits.ts";

/** The environment variable from which the host takes the token, so that no settings file holds it. */
export const TOKEN_VARIABLE = "RECEIPTS_HTTP_TOKEN";

export function tokenPath(paths: Paths): string {
  return join(paths.home, "http.token");
}

/** By a link, which never replaces a file: setup and the daemon may both be making one. */
function createToken(path: string): void {
  const draft = `${path}.${randomUUID()}.tmp`;
  try {
    writeFileSync(draft, `${randomBytes(32).toString("base64url")}\n`, { mode: 0o600, flag: "wx", flush: true });
    linkSync(draft, path);
  } catch (error) {
    if (codeOf(error) !== "EEXIST") throw error;
  } finally {
    rmSync(draft, { force: true });
  }
}

/** The bearer token of the HTTP hook, which is made if there is none. The home must exist. */
export function ensureToken(paths: Paths): string {
  const path = tokenPath(paths);
  if (!existsSync(path)) createToken(path);
  if (statSync(path).mode & 0o007) chmodSync(path, 0o600);
  const token = readFileSync(path, "utf8").trim();
  if (token.length >= HTTP_LIMITS.shortestToken && /^[!-~]+$/.test(token)) return token;
  throw new Error(
    `${path} does not hold a token of ${HTTP_LIMITS.shortestToken} or more characters. Delete it to get a new one.`,
  );
}
