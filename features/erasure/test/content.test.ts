import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import t, { type Test } from "tap";
import { Connection } from "../../../emitter-sdk/connection.ts";
import { Home, until } from "../../../test-support/home.ts";
import { TOKEN } from "../../../test-support/night.ts";

const KEEP = "[content]\nkeep = true\n";

async function afterATurn(t: Test, config: string) {
  const home = await Home.started(t);
  home.configure(config);
  await home.hook({ hook_event_name: "UserPromptSubmit", prompt: `Mend the zebra with ${TOKEN}` });
  await home.hook({ hook_event_name: "Stop", last_assistant_message: "The zebra is mended." });
  const [prompt, reply] = (await home.list("--session", "s1")).map(({ sequence }) => sequence);
  const contentOf = async (sequence: number, ...more: string[]) =>
    JSON.parse((await home.cli("show", `${sequence}`, "--json", ...more)).stdout).content;
  return { home, prompt, reply, contentOf };
}

t.test("without [content], nothing of a prompt or a reply is kept", async (t) => {
  const { home } = await afterATurn(t, "");
  t.notMatch(home.everything(), "zebra");
});

t.test("content is redacted, leaves only with --content, verifies, and is forgotten", async (t) => {
  const { home, prompt, reply, contentOf } = await afterATurn(t, KEEP);
  t.match(await contentOf(prompt), { prompt: /^Mend the zebra with \[REDACTED/ });
  t.match(await contentOf(reply), { reply: "The zebra is mended." });
  t.notMatch(home.everything(), TOKEN);
  const file = join(home.folder, "evidence");
  for (const flag of ["--details", "--content"]) {
    await home.cli("bundle", "--session", "s1", "-o", file, flag);
    for (const text of [readFileSync(file, "utf8"), (await home.cli("export", flag)).stdout]) {
      t.equal(text.includes("zebra"), flag === "--content");
      writeFileSync(file, text);
      t.match(await home.verify(file), { valid: true });
      writeFileSync(file, text.replace("zebra", "horse"));
      t.match(await home.verify(file), { valid: flag !== "--content" });
    }
  }
  await home.cli("forget", "--session", "s1");
  t.notMatch(home.everything(), "zebra");
  t.match(await home.verify("--full"), { valid: true });
});

t.test("content expires by itself, also once it is switched off, and the details stay", async (t) => {
  const { home, prompt, contentOf } = await afterATurn(t, KEEP);
  home.configure("[content]\nkeep = false\nretention_days = 0.0000001\n");
  await home.cli("daemon", "status");
  await until(() => !home.everything().includes("zebra"));
  t.equal(await contentOf(prompt), undefined);
  t.match((await home.cli("report")).stdout, "The chain holds");
  t.ok((await home.entries())[prompt - 1]?.details);
  t.match(await home.verify("--full"), { valid: true, erased: 0 });
  writeFileSync(join(home.folder, "export"), (await home.cli("export", "--content")).stdout);
  t.match(await home.verify("export"), { valid: true });
});

t.test("content that is edited or removed fails, and expiry does not hide an edit", async (t) => {
  const { home, prompt, reply } = await afterATurn(t, KEEP);
  await home.sql("DELETE FROM content WHERE sequence = ?", [reply]);
  t.match(await home.verify(), { valid: false, flaw: { sequence: reply, message: /content is gone/ } });
  await home.sql("UPDATE content SET body = replace(body, 'zebra', 'horse')");
  t.match(await home.cli("show", `${prompt}`), { code: 1, stderr: /content is not what it commits to/ });
  home.configure("[content]\nretention_days = 0.0000001\n");
  await home.cli("daemon", "status");
  await until(async () => (await home.list("--event", "expire")).length > 0);
  t.match(await home.verify(), { valid: false, flaw: { sequence: prompt, message: /had been edited/ } });
});

t.test("content is sealed with the details", async (t) => {
  const keys = new Home(t);
  const recipient = /recipient = .*/.exec((await keys.cli("key", "recipient", "reader.pem")).stdout)?.[0];
  const { home, prompt, contentOf } = await afterATurn(t, `${KEEP}[details]\n${recipient}\n`);
  t.notMatch(home.everything(), "zebra");
  t.match(await contentOf(prompt, "--key", join(keys.folder, "reader.pem")), { prompt: "Mend the zebra" });
});

t.test("the room of expired content is used again", async (t) => {
  const home = await Home.started(t);
  home.configure(KEEP);
  const connection = await Connection.open(home.paths.emitSocket);
  const prompt = JSON.stringify({ session_id: "s", hook_event_name: "UserPromptSubmit", prompt: "Mend the zebra" });
  await Promise.all(
    Array.from({ length: 2500 }, () => connection.request("claude-code", prompt, { timeoutMs: 60_000 })),
  );
  await connection.close();
  home.configure("[content]\nretention_days = 0.0000001\n");
  await home.cli("daemon", "status");
  await until(async () => (await home.sql("SELECT count(*) AS rows FROM content"))[0].rows < 2100);
  await until(() => !home.everything().includes("zebra"));
  t.match(await home.verify("--full"), { valid: true });
});

t.test("setup switches content on in a new home, and says so; any other stays as it is", async (t) => {
  const isKept = (home: Home) =>
    existsSync(home.paths.config) && /keep = true/.test(readFileSync(home.paths.config, "utf8"));
  const setUp = async (home: Home, ...flags: string[]) =>
    (await home.cli("setup", "claude-code", "--no-start", ...flags)).stdout;
  const [fresh, declined] = [new Home(t), new Home(t)];
  t.match(await setUp(fresh), /Prompts, replies and diffs are kept/);
  t.ok(isKept(fresh));
  for (const flags of [["--no-content"], []]) t.notMatch(await setUp(declined, ...flags), "Prompts");
  t.notOk(isKept(declined));
  await setUp(declined, "--content");
  t.ok(isKept(declined));
});
