// Part of the plugin: which hooks run for what the client tells, and in which order.
import { SerialQueue } from "../../common/serial-queue.ts";
import { isLessonsHook, type NewHook } from "../hook-file.ts";
import { type Reply, runHook } from "./run-hook.ts";

/** Setup writes them above the bundle. */
declare const HOOKS: NewHook[];

export interface Part {
  id?: string;
  type: string;
  sessionID?: string;
  messageID?: string;
  text?: string;
  synthetic?: boolean;
  state?: { status?: string };
}

export interface BusEvent {
  type: string;
  properties?: {
    sessionID?: string;
    part?: Part;
    info?: { id?: string; sessionID?: string; parentID?: string; agent?: string; role?: string };
  };
}

export interface PluginContext {
  directory: string;
  client?: { tui?: { showToast?: (request: object) => Promise<unknown> } };
}

class Session {
  /** The client does not wait for the handler of an event, so this keeps a session's events in order. */
  readonly queue = new SerialQueue();
  /** Of a subagent: the session that the user began, and which kind of agent it is. */
  subagent: { rootSessionID: string; agent: string | undefined } | undefined;
  /** The model's latest message, with its text by part. */
  reply: { id?: string; texts: Map<unknown, string> } = { texts: new Map() };
  /** A part may be updated again after its call has failed. */
  readonly failedParts = new Set<unknown>();
}

export class Recorder {
  readonly #context: PluginContext;
  readonly #sessions = new Map<string, Session>();

  constructor(context: PluginContext) {
    this.#context = context;
  }

  /** Runs the hooks of `name`, and returns the reply of the one that records. */
  send(name: string, sessionId: string, members: object): Promise<Reply> {
    const session = this.#sessionOf(sessionId);
    const payload = { directory: this.#context.directory, ...session.subagent, ...members };
    const hooks = HOOKS.filter((hook) => hook.event === name && !(session.subagent && isLessonsHook(hook)));
    return session.queue.run(async () => {
      const replies: Reply[] = [];
      for (const hook of hooks) replies.push(await runHook(hook, payload));
      for (const { systemMessage } of replies) if (systemMessage) this.#tell(systemMessage).catch(() => {});
      return replies[0] ?? {};
    });
  }

  /** Passes on the few events that matter. The client sends one for each word of a reply. */
  async onEvent(event: BusEvent): Promise<void> {
    const { part, info, sessionID = part?.sessionID ?? info?.sessionID ?? info?.id } = event.properties ?? {};
    if (sessionID === undefined) return;
    // A subagent that an earlier run began is updated before it goes on, and not created.
    if ((event.type === "session.created" || event.type === "session.updated") && info?.parentID !== undefined) {
      const rootSessionID = this.#sessions.get(info.parentID)?.subagent?.rootSessionID ?? info.parentID;
      this.#sessionOf(sessionID).subagent = { rootSessionID, agent: info.agent };
    }
    if (event.type === "session.created") await this.send(event.type, sessionID, { event });
    const session = this.#sessions.get(sessionID);
    if (!session) return;

    if (event.type === "session.idle") {
      const reply = [...session.reply.texts.values()].join("\n") || undefined;
      session.reply.texts.clear();
      await this.send(event.type, sessionID, { event, reply });
    } else if (event.type === "message.updated" && info?.role === "assistant") {
      if (info.id !== session.reply.id) session.reply = { id: info.id, texts: new Map() };
    } else if (event.type === "message.part.updated" && part?.type === "text") {
      if (part.messageID === session.reply.id) session.reply.texts.set(part.id, part.text ?? "");
    } else if (event.type === "message.part.updated" && part?.type === "tool" && part.state?.status === "error") {
      if (session.failedParts.has(part.id)) return;
      session.failedParts.add(part.id);
      await this.send(event.type, sessionID, { event });
    }
  }

  /** Nothing else marks the end of a session. */
  async dispose(): Promise<void> {
    const ids = [...this.#sessions].flatMap(([id, { subagent }]) => (subagent ? [] : id));
    await Promise.all(ids.map((sessionID) => this.send("dispose", sessionID, { input: { sessionID }, output: {} })));
    this.#sessions.clear();
  }

  #sessionOf(id: string): Session {
    const session = this.#sessions.get(id) ?? new Session();
    this.#sessions.set(id, session);
    return session;
  }

  async #tell(message: string): Promise<void> {
    await this.#context.client?.tui?.showToast?.({ body: { message, variant: "warning" } });
  }
}
