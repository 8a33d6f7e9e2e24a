import { randomInt } from "node:crypto";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:net";
import type { Config } from "../../daemon/config/schema.ts";
import { codeOf } from "../../emitter-sdk/errors.ts";
import type { Paths } from "../../emitter-sdk/paths.ts";
import { HTTP_HOST } from "../../features/http/limits.ts";
import type { ConfigFile } from "./config-file.ts";

/** A choice that is not given stays as an earlier setup made it. */
export interface Choices {
  content?: boolean;
  enforce?: boolean;
  http?: boolean;
  lessons?: boolean;
}

/** Below the ports that the system hands to outgoing connections. */
const PORTS = { from: 20_000, to: 32_000 };

async function freePort(): Promise<number> {
  const [server, port] = [createServer(), randomInt(PORTS.from, PORTS.to)];
  try {
    await once(server.listen(port, HTTP_HOST), "listening");
  } catch (error) {
    if (codeOf(error) === "EADDRINUSE") return freePort();
    throw error;
  }
  await once(server.close(), "close");
  return port;
}

/** A hook that has failed can't tell which project's mode applies, so one enforcing project makes all fail closed. */
export function isEnforcing({ policy }: Config): boolean {
  return [policy, ...Object.values(policy.projects)].some(({ mode }) => mode === "enforce");
}

/** Only a home that setup makes keeps content unasked: one that is there stays as it is until its user chooses. */
export function isNewHome({ store, config, launcher }: Paths): boolean {
  return ![store, config, launcher].some((path) => existsSync(path));
}

export function describeContent({ content }: Config): string {
  return `Prompts, replies and diffs are kept, redacted, for ${content.retention_days} days. \`receipts setup --no-content\` ends that.`;
}

/** Makes the choices that `config.toml` holds. The caller saves it. */
export async function configure(config: ConfigFile, { content, enforce, http }: Choices): Promise<void> {
  if (content !== undefined && content !== config.values.content.keep) config.set("content", "keep", content);
  if (enforce !== undefined && enforce !== (config.values.policy.mode === "enforce")) {
    config.set("policy", "mode", enforce ? "enforce" : "shadow");
  }
  if (http && config.values.http.port === undefined) config.set("http", "port", await freePort());
}
