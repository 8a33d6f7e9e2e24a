import { createPrivateKey } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { unseal } from "../../../daemon/prepare/seal.ts";
import { callOnce } from "../../../emitter-sdk/connection.ts";
import { verifyText } from "../../../receipt/test/support.ts";
import { Database } from "../../../store/database.ts";
import { Home, jsonLines, until } from "../../../test-support/home.ts";
import { needsShared, shared } from "../../../test-support/shared.ts";
import { verifyInProcess } from "../../../test-support/verify.ts";
import { exportedLines } from "../../bundles/index.ts";
import { checkScope } from "../../verify/index.ts";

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

for (const way of ["forget", "retention"]) {
  t.test(`details that were edited stay a flaw once ${way} has erased them`, async (t) => {
    const home = await Home.started(t);
    await home.hook({ ...call("PreToolUse", "a", "echo FIRST"), session_id: "untouched" });
    for (const id of ["b", "c"]) await home.hook(call("PreToolUse", id, "rm -rf TRUTH"));
    await home.stop();
    await home.sql("UPDATE details SET body = replace(body, 'rm -rf TRUTH', 'echo FORGERY') WHERE sequence = 4");
    if (way === "retention") home.configure("[details]\nretention_days = 0.0000001");
    await home.start();
    if (way === "forget")
      t.match(await home.cli("forget", "--before", "now"), { code: 0, stdout: /1 receipt had been edited/ });
    await until(() => !home.everything().includes("FORGERY"));

    const failure = { code: 1, flaw: { code: "details", sequence: 4, message: /had been edited/ } };
    t.match(await verifyInProcess(home), failure);
    t.match(await checkScope(home.paths, { session: "s1" }), { flaw: failure.flaw });
    for (const more of [[], ["--details"]]) {
      const file = join(home.folder, "all.jsonl");
      writeFileSync(file, (await home.cli("export", ...more)).stdout);
      t.match(await verifyInProcess(home, file), failure);
    }
    t.match(await home.cli("bundle", "--session", "s1"), { code: 1, stderr: /was edited/ });
    t.match(await home.cli("bundle", "--session", "untouched"), { code: 0 });
  });
}

t.test("an export verifies although details are forgotten while it is read", async (t) => {
  const home = await Home.started(t);
  const emitter = await home.connect();
  const emit = (count: number) =>
    Promise.all(
      Array.from({ length: count }, () => emitter.emit({ tool: "Bash", sessionId: "s", input: { command: "ls" } })),
    );
  await emit(1200);
  const store = await Database.open(home.paths.store, "read");
  t.teardown(() => store.close());
  const lines: string[] = [];
  // Each erases a receipt that is yet to be read. The second one was recorded after the export began.
  const erasures = [
    { afterLine: 1, sequence: 1200 },
    { afterLine: 1300, sequence: 2400 },
  ];
  for await (const page of exportedLines(store, ["details"])) {
    if (lines.push(...page) < (erasures[0]?.afterLine ?? Number.POSITIVE_INFINITY)) continue;
    await emit(1200);
    await callOnce(home.paths.commandSocket, "forget", { sequence: erasures.shift()!.sequence });
  }
  t.match(await verifyText(lines.join("\n")), { valid: true, erased: 2 });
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
