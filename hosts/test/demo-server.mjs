// An MCP server with a tool that answers, and one that fails.
import { createInterface } from "node:readline";

const inputSchema = { type: "object", properties: { text: { type: "string" } } };
const tools = ["echo", "fail"].map((name) => ({
  name,
  description: name,
  inputSchema,
  annotations: { readOnlyHint: true },
}));
const serverInfo = { name: "demo", version: "1" };

const RESULTS = {
  initialize: ({ protocolVersion }) => ({ protocolVersion, capabilities: { tools: {} }, serverInfo }),
  "tools/list": () => ({ tools }),
  "tools/call": (call) => ({ content: [{ type: "text", text: call.arguments.text }], isError: call.name === "fail" }),
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  const answer = method in RESULTS ? { result: RESULTS[method](params) } : { error: { code: -32601, message: "No." } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...answer }));
}
