import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { Home } from "../../test-support/home.ts";
import { needsRealClient, runRealClient } from "../../test-support/real-client.ts";
import { ROOT } from "../../test-support/shared.ts";

t.test("under Claude Code, Bash and MCP calls interleave on one chain", needsRealClient, async (t) => {
  const home = await Home.started(t);
  const [project, servers] = [join(home.folder, "project"), join(home.folder, "servers.json")];
  mkdirSync(project);
  const args = [join(ROOT, "node_modules/@modelcontextprotocol/server-everything/dist/index.js")];
  writeFileSync(servers, JSON.stringify({ mcpServers: { "demo.1": { command: process.execPath, args } } }));
  for (const words of [["claude-code"], ["mcp", servers]])
    t.equal((await home.cli("setup", ...words, "--no-start")).code, 0);

  const turns = [
    { name: "Bash", input: { command: "echo one" } },
    { name: "mcp__demo_1__echo", input: { message: "two" } },
    { name: "Bash", input: { command: "echo three" } },
    { name: "mcp__demo_1__get-sum", input: { a: 1, b: 3 } },
  ];
  const { calls } = await runRealClient({
    home: home.folder,
    project,
    script: { turns },
    args: ["--mcp-config", servers, "--allowedTools", "Bash", "mcp__demo_1"],
  });
  t.match(JSON.stringify(calls[1].result), "Echo: two");

  const recorded = (await home.list()).filter((call) => turns.some(({ name }) => name === call.tool_name));
  t.same(
    recorded.map((call) => [
      call.correlation_id,
      call.status,
      call.channels.join(),
      call.sequences.length,
      call.disagreement,
    ]),
    calls.map(({ id, name }) => [
      id,
      "success",
      ...(name === "Bash" ? ["claude-code", 2] : ["claude-code,mcp", 4]),
      undefined,
    ]),
  );
  t.equal(new Set(recorded.map((call) => call.session_id)).size, 1);
  t.match(await home.verify("--full"), { valid: true, gaps: 0 });
  t.comment((await home.cli("list")).stdout);
});
