// What a Gemini CLI hook receives on stdin, and what it may print. Calls have no id, and a subagent's look like any other.
import type { JsonObject } from "../../receipt/json.ts";
import { objectIn, textAt, textIn } from "../arguments.ts";
import { byName, endingOf, lifecycle, startOf, usualCall, usualEvent } from "../events.ts";
import type { Host } from "../model.ts";
import { textOrNothing } from "../payload.ts";
import { usualReply } from "../replies.ts";
import { GEMINI_CLI } from "./hook.ts";
import { outcomeOf } from "./outcomes.ts";
import { typedPartOf } from "./prompts.ts";
import { describeTool } from "./tools.ts";

const EVENTS: Host["events"] = {
  SessionStart: { role: "session-start" },
  BeforeAgent: { role: "prompt" },
  BeforeTool: { role: "start" },
  AfterTool: { role: "end" },
  AfterAgent: { role: "turn-end" },
  SessionEnd: { role: "session-end" },
};

const NO_REPLY = "[no response text]";

/** The name of an MCP tool does not show where its server's name ends, but a hook is told. */
function describerFor(payload: JsonObject): Host["describe"] {
  const context = objectIn(payload.mcp_context);
  const [server, tool] = [textAt(context, "server_name"), textAt(context, "tool_name")];
  return server === undefined ? describeTool : () => ({ actions: [{ kind: "mcp", server, tool }] });
}

const adaptEvent = byName({
  SessionStart: lifecycle("source"),
  BeforeAgent: (payload, base) => [{ ...base, prompt: typedPartOf(textIn(payload.prompt)) }],
  BeforeTool: (payload, base) => [startOf(base, usualCall(payload), describerFor(payload))],
  AfterTool(payload, base) {
    const call = usualCall(payload);
    return [endingOf(base, call, describerFor(payload), outcomeOf(call.tool, objectIn(payload.tool_response)))];
  },
  // A call that was denied gets no AfterTool.
  AfterAgent: ({ prompt_response: reply }, base) => [
    { ...base, closesCalls: true, reply: reply === NO_REPLY ? undefined : textOrNothing(reply) },
  ],
  SessionEnd: lifecycle("reason"),
});

export const host: Host = {
  id: GEMINI_CLI.id,
  name: GEMINI_CLI.title,
  events: EVENTS,
  adapt: (payload) => adaptEvent(payload, usualEvent(GEMINI_CLI.id, EVENTS, payload)),
  describe: describeTool,
  history: () => import("./transcript/history.ts"),
  reply: ({ verdict, ...rest }, event) => ({ ...verdict, ...usualReply(rest, event) }),
  // With nobody there it would wait for ever, and a hook can't tell whether anybody is.
  canAsk: false,
  protectedPaths: [
    /\/\.gemini(?:\/(?:settings\.json|trustedFolders\.json|\*[\w.]*))?$/,
    /^\/(?:etc\/gemini-cli|Library\/Application Support\/GeminiCli)(?:\/|$)/,
  ],
};
