import { randomBytes } from "node:crypto";
import { chmodSync, existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { createFile } from "../../common/replace-file.ts";
import type { Paths } from "../../emitter-sdk/paths.ts";
import { HTTP_LIMITS } from "./limits.ts";

/** The environment variable from which the host takes the token, so that no settings file holds it. */
export const TOKEN_VARIABLE = "RECEIPTS_HTTP_TOKEN";

export function tokenPath(paths: Paths): string {
  return join(paths.home, "http.token");
}

/** The bearer token of the HTTP hook, which is made if there is none. The home must exist. */
export async function ensureToken(paths: Paths): Promise<string> {
  const path = tokenPath(paths);
  if (!existsSync(path)) await createFile(path, `${randomBytes(32).toString("base64url")}\n`);
  if (statSync(path).mode & 0o007) chmodSync(path, 0o600);
  const token = readFileSync(path, "utf8").trim();
  if (token.length >= HTTP_LIMITS.shortestToken && /^[!-~]+$/.test(token)) return token;
  throw new Error(
    `${path} does not hold a token of ${HTTP_LIMITS.shortestToken} or more characters. Delete it to get a new one.`,
  );
}
