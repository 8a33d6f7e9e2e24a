import t from "tap";
import { Home } from "../../test-support/home.ts";

t.test("a password that a later event's error repeats is removed, or the error is not kept", async (t) => {
  const home = await Home.started(t);
  home.configure('[details]\nkeep_content = ["login"]\n');
  const emitter = await home.connect();
  const [password, call] = ["Tr0ub4dor-77", { tool: "login", sessionId: "s" }];
  const ending = { error: `login failed with '${password}'`, output: { echo: [password] } };
  const start = (callId: string) => emitter.emit({ ...call, callId, status: "pending", input: { password } });
  await Promise.all([start("at once"), emitter.emit({ ...call, callId: "at once", ...ending })]);
  await start("large");
  await emitter.emit({ ...call, callId: "large", error: ending.error + " ".repeat(2_000_000) });
  await start("restarted");
  await home.stop();
  await home.start();
  await emitter.emit({ ...call, callId: "restarted", ...ending });
  await emitter.close();
  const calls = await home.list("--tool", "login");
  t.match(calls, [
    { error: /^login failed with '\[/ },
    { error: /^login failed with '\[/ },
    { status: "failure", error: undefined },
  ]);
  t.notMatch(home.everything(), password);
});

t.test("the ending of a call that was forgotten while it ran brings nothing back", async (t) => {
  const home = await Home.started(t);
  for (const tool_use_id of ["running", "restarted"]) {
    const call = { tool_name: "Bash", tool_use_id, tool_input: { command: "./deploy.sh UnshapedPassphrase" } };
    await home.hook({ hook_event_name: "PreToolUse", ...call });
    await home.cli("forget", `${(await home.entries()).length}`);
    if (tool_use_id === "restarted") await home.stop().then(() => home.start());
    await home.hook({ hook_event_name: "PostToolUseFailure", ...call, error: "UnshapedPassphrase is wrong" });
  }
  t.notMatch(home.everything(), "UnshapedPassphrase");
  t.match(await home.list("--tool", "Bash"), [
    { status: "failure", details: "erased" },
    { status: "failure", details: "erased" },
  ]);
  t.match(await home.verify(), { valid: true });
});
