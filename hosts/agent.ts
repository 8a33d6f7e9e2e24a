// What setup, doctor and watch must know of an agent. Each agent's description is hosts/ID/agent.ts.
import type { Problem } from "../common/findings.ts";
import type { JsonObject } from "../receipt/json.ts";
import type { AgentHook } from "./agent-hook.ts";
import type { HookFile } from "./hook-file.ts";
import type { McpClient } from "./mcp-client.ts";

/** A project's real path, or null for all of the user's projects. */
export type Project = string | null;

export interface AgentEvent {
  /** As the agent's settings spell it. */
  name: string;
  /** Setup gives the hooks of these events more to do. `early-prompt` is one that may overtake the session's start. */
  role?: "session-start" | "early-prompt" | "before-call" | "turn-end" | "session-end";
  /** What the hook is to call the event, where the payload does not name it. */
  argument?: string;
  /** Its transcript is read after this event too, and not only when a session starts and ends. */
  reconciles?: boolean;
}

/** A file that decides which hooks run. */
export interface DecisiveFile {
  path: string;
  /** The members whose change is news, with dots between the keys. Without this, any change of the file is. */
  members?: string[];
}

export interface Agent extends AgentHook {
  /** It counts as installed if one of these is on the PATH, or its `folder` is there. */
  programs: string[];
  folder: () => string;
  /** The environment variable that moves its `folder`. */
  folderVariable?: string;
  events: AgentEvent[];
  /** The options of setup that apply to it. */
  options: ("enforce" | "lessons" | "http")[];
  /** If not, a project gets no hooks while the user has them, since each call would be recorded twice. */
  runsSameHookOnce: boolean;

  /** The file that setup writes. */
  hookPath: (project: Project) => string;
  /** The file that `receipts run` writes, where its hooks can't share one with the user's. */
  jobHookPath?: () => string;
  /** Where an administrator can put hooks for the user with this id, if anywhere. */
  managedHookPath?: (uid: number) => string;
  /** Every file whose hooks run in a project, that one included. */
  hookPaths: (project: Project) => string[];
  /** Throws an `InputError` that names the place of a fault. */
  openHooks: (path: string) => HookFile;
  decisiveFiles: (project: Project) => DecisiveFile[];
  /** What keeps it from running hooks that are in place. */
  obstacles: (project: Project) => Problem[];
  /** If a recorded event says that settings have changed: which file, or "" for one that it does not name. */
  changedSettings?: (event: string, context: JsonObject) => string | undefined;

  /** Lines that setup prints: always, while enforcing, with `--lessons`, `--remove` and `--managed`. `job` is for `run`. */
  advice: {
    always?: string[];
    enforcing?: string[];
    lessons?: (home: string, projectFile: string) => string[];
    removed?: string[];
    job?: string[];
    managed?: string[];
  };
  mcpClients: McpClient[];
}
