// OpenCode has no command hooks, so this plugin runs ours. It is bundled to one file, which setup copies. Whatever it
// throws blocks or fails a call, and whatever it exports is taken for a plugin.
import { type BusEvent, type Part, type PluginContext, Recorder } from "./recorder.ts";

type Input = { sessionID: string };

export async function ToolReceipts(context: PluginContext): Promise<object> {
  const recorder = new Recorder(context);
  return {
    async "chat.message"(input: Input, output: { message?: { id?: string }; parts?: Part[] }): Promise<void> {
      const { context: text } = await recorder.send("chat.message", input.sessionID, { input, output });
      // Parts are ordered by their ids.
      const id = `${output.parts?.at(-1)?.id ?? "prt_"}r`;
      const { sessionID } = input;
      if (text)
        output.parts?.push({ id, sessionID, messageID: output.message?.id, type: "text", text, synthetic: true });
    },
    async "tool.execute.before"(input: Input, output: object): Promise<void> {
      const { deny } = await recorder.send("tool.execute.before", input.sessionID, { input, output });
      if (deny !== undefined) throw new Error(deny);
    },
    async "tool.execute.after"(input: Input, output?: { output?: unknown; content?: unknown }): Promise<void> {
      const { context: text } = await recorder.send("tool.execute.after", input.sessionID, { input, output });
      if (text && typeof output?.output === "string") output.output += `\n\n${text}`;
      else if (text && Array.isArray(output?.content)) output.content.push({ type: "text", text });
    },
    event: ({ event }: { event: BusEvent }) => recorder.onEvent(event),
    dispose: () => recorder.dispose(),
  };
}
