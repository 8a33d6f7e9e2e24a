import { randomUUID } from "node:crypto";
import { log } from "../../common/log.ts";
import { SerialQueue } from "../../common/serial-queue.ts";
import type { Daemon, Feature } from "../../daemon/feature.ts";
import { codeOf, messageOf } from "../../emitter-sdk/errors.ts";
import { DEFAULT_HOST } from "../../hosts/index.ts";
import type { Json } from "../../receipt/json.ts";
import type { Listener } from "./listener.ts";
import { ensureToken, TOKEN_VARIABLE } from "./token.ts";

function problemOf(error: unknown, port: number): string {
  const code = codeOf(error);
  if (code !== "EADDRINUSE" && code !== "EACCES") return messageOf(error);
  return `The HTTP hook can't listen on port ${port} (${code}). Free that port, or choose another under [http] in config.toml.`;
}

function tokenProblem(requests: number): string | undefined {
  if (requests === 0) return undefined;
  return `The HTTP hook turned away its last ${requests} request(s) for a missing or wrong token. Set ${TOKEN_VARIABLE} where ${DEFAULT_HOST.name} starts.`;
}

/** Keeps a listener on the port that `config.toml` names. A port that can't be had leaves the rest of the daemon working. */
export function httpHook({ config, paths, recording }: Pick<Daemon, "config" | "paths" | "recording">): Feature {
  const queue = new SerialQueue();
  let listener: Listener | undefined;
  let problem: string | undefined;
  let isServing = false;

  function answer(payload: Buffer): Promise<Json | undefined> {
    config.refresh();
    return recording.answer(DEFAULT_HOST, { id: randomUUID(), kind: DEFAULT_HOST.id, payload });
  }

  async function hangUp(): Promise<void> {
    await listener?.close();
    listener = undefined;
  }

  async function listenOn(port: number): Promise<void> {
    const token = await ensureToken(paths);
    if (listener) return listener.useToken(token);
    const { Listener } = await import("./listener.ts");
    const opening = new Listener(port, token, answer);
    await opening.listen();
    listener = opening;
  }

  async function followConfig(): Promise<void> {
    const port = isServing ? config.current.http.port : undefined;
    if (listener?.port !== port) await hangUp();
    try {
      if (port !== undefined) await listenOn(port);
      problem = undefined;
    } catch (error) {
      await hangUp();
      const now = problemOf(error, port ?? 0);
      if (now !== problem) log(now);
      problem = now;
    }
  }

  function serve(shouldServe: boolean): Promise<void> {
    isServing = shouldServe;
    return queue.run(followConfig);
  }
  config.on("change", () => void queue.run(followConfig));

  return {
    ready: () => serve(true),
    // Each session's start asks for the status, so a port that was taken is tried again then, and a new token read.
    async status() {
      await queue.run(followConfig);
      return { httpPort: listener?.port, httpProblem: problem ?? tokenProblem(listener?.unauthorized ?? 0) };
    },
    drain: () => serve(false),
  };
}
