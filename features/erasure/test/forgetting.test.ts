import { createPrivateKey } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { unseal } from "../../../daemon/prepare/seal.ts";
import { Home, jsonLines, until } from "../../../test-support/home.ts";
import { needsShared, shared } from "../../../test-support/shared.ts";

const call = (name: string, id: string, command: string) => ({
  hook_event_name: name,
  tool_name: "Bash",
  tool_use_id: id,
  tool_input: { command },
});
const token = (letter: string) => `ghp_${`${letter}7Kq`.repeat(9)}`;

t.test("a call's text and salts are in no file once forget returns, with the daemon running", async (t) => {
  const home = await Home.started(t);
  await home.hook(call("PreToolUse", "a", "login SLIPPED"));
  await home.hook(call("PreToolUse", "b", "echo KEPT"));
  await home.hook(call("PostToolUse", "a", `login ${"SLIPPED ".repeat(5000)}`));
  const salts = (await home.entries())
    .filter(({ subject }) => subject.correlation_id === "a")
    .map(({ details }) => details.salt);
  t.match(await home.cli("forget", "4"), { code: 0, stdout: /2 receipts/ });
  for (const text of ["SLIPPED", ...salts]) t.notOk(home.everything().includes(text), text);
  t.match(home.everything(), /KEPT/);

  t.match(await home.verify("--full"), { valid: true, erased: 2 });
  t.match((await home.cli("list")).stdout, /details erased[\s\S]*erased the details of 2, 4/);
  t.equal(JSON.parse((await home.cli("show", "2", "--json")).stdout).details, null);
  writeFileSync(join(home.folder, "all.jsonl"), (await home.cli("export", "--details")).stdout);
  t.match(await home.verify("all.jsonl"), { valid: true, erased: 2 });
  t.match(await home.cli("forget", "2"), { code: 0, stdout: /no details left/ });
  t.match(await home.cli("forget", "99"), { code: 1, stderr: /no receipt 99/ });
  t.match(await home.cli("forget", "--session", "typo"), { code: 1, stderr: /no session/ });
  t.equal((await home.cli("forget")).code, 2);
});

t.test("sessions that share pages are erased one by one, and leave no stale copy", async (t) => {
  const home = await Home.started(t);
  const emitter = await home.connect();
  const names = ["ALPHA", "BRAVO", "CHARLIE"];
  const emit = (index: number) =>
    emitter.emit({
      tool: "Bash",
      sessionId: `s${index % 3}`,
      input: { command: `${names[index % 3]} `.repeat(1 + ((index * 37) % 200)) },
    });
  await Promise.all(Array.from({ length: 1500 }, (_, index) => emit(index)));
  for (const [index, name] of names.entries()) {
    t.ok(home.everything().includes(name));
    if (index === 2) await home.stop();
    await home.cli("forget", ...(index === 2 ? ["--before", "now"] : ["--session", `s${index}`]));
    t.notOk(home.everything().includes(name), name);
  }
  t.match(await home.verify("--full"), { valid: true, erased: 1500 });
});

t.test("retention erases old details by itself", async (t) => {
  const home = await Home.started(t);
  await home.hook(call("PreToolUse", "a", "echo OLD"));
  await home.stop();
  home.configure("[details]\nretention_days = 1");
  await home.start();
  await home.stop();
  t.match(home.everything(), /echo OLD/);
  home.configure("[details]\nretention_days = 0.0000001");
  await home.start();
  await until(() => !home.everything().includes("echo OLD"));
  t.ok((await home.verify()).valid);
});

t.test("secrets are grouped by fingerprint, and forgotten with their details", async (t) => {
  const home = await Home.started(t);
  await home.hook({
    hook_event_name: "PostToolUse",
    tool_name: "Read",
    tool_input: { file_path: "/p/.env" },
    tool_response: { content: `${token("a")}\n${token("b")}` },
  });
  await home.hook(call("PreToolUse", "c", `deploy ${token("a")}`));
  const secrets = async () => jsonLines((await home.cli("secrets", "--json")).stdout);
  t.match(await secrets(), [
    {
      kind: /github/,
      receipts: 2,
      tools: ["Read", "Bash"],
      places: ["output.content", "input.command"],
      files: ["/p/.env"],
    },
    { receipts: 1, tools: ["Read"] },
  ]);
  t.notMatch(home.everything(), /7Kq.7Kq/);
  await home.cli("forget", "2");
  t.same(
    (await secrets()).map(({ tools }) => tools),
    [["Bash"]],
  );
});

t.test("with a recipient, only that key's holder can show details", async (t) => {
  const home = await Home.started(t);
  home.configure((await home.cli("key", "recipient", "reader.pem")).stdout);
  await home.cli("key", "recipient", "other.pem");
  await home.hook(call("PreToolUse", "a", "echo SEALED"));
  t.notMatch(home.everything(), /echo SEALED|dev\/project/);
  const [{ sequence }] = await home.list("--tool", "Bash");
  t.match((await home.cli("show", `${sequence}`)).stdout, /sealed/);
  t.match((await home.cli("show", `${sequence}`, "--key", "reader.pem")).stdout, /echo SEALED/);
  t.match(await home.cli("show", `${sequence}`, "--key", "other.pem"), { code: 1, stdout: /^$/ });
  t.ok((await home.verify("--full")).valid);
});

t.test("the format's own envelopes open", needsShared("agent-receipts-spec"), async (t) => {
  const { vectors } = JSON.parse(readFileSync(shared("agent-receipts-spec/disclosure_vectors.json"), "utf8"));
  // The example keys of RFC 7748, section 6.1.
  const scalars = [
    "77076d0a7318a57d3c16c17251b26645df4c2f87ebc0992ab177fba51db92c2a",
    "5dab087e624a8a4b79e17f8b83800ee66f3bb1292618b6fd1c2f8b27ff88e0eb",
  ];
  for (const [index, scalar] of scalars.entries()) {
    const key = createPrivateKey({
      key: Buffer.from(`302e020100300506032b656e04220420${scalar}`, "hex"),
      format: "der",
      type: "pkcs8",
    });
    t.equal(
      await unseal(vectors[index].envelope_object, key.export({ format: "pem", type: "pkcs8" }).toString()),
      vectors[index].plaintext_canonical_jcs,
    );
  }
});
