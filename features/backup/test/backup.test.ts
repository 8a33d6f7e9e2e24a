import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import t from "tap";
import { load } from "../../../daemon/test/load.ts";
import { callOnce } from "../../../emitter-sdk/connection.ts";
import { Database } from "../../../store/database.ts";
import { Home, until } from "../../../test-support/home.ts";
import { verifyInProcess as verify } from "../../../test-support/verify.ts";

const home = await Home.started(t);
const modeOf = (path: string) => statSync(path).mode & 0o777;
const call = (command: string) => ({ hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command } });

t.test("a backup is a whole home, for its owner alone, with nothing that was forgotten", async (t) => {
  const copy = new Home(t);
  writeFileSync(join(home.folder, "linked.toml"), `[checkpoints]\nfolder = "${home.folder}/checkpoints"\n`);
  symlinkSync(join(home.folder, "linked.toml"), home.paths.config);
  for (const folder of [home.paths.bin, home.paths.state]) mkdirSync(folder, { recursive: true });
  writeFileSync(home.paths.hook, "#!/bin/sh\n", { mode: 0o700 });
  symlinkSync(home.folder, join(home.paths.state, "link"));
  const ledger = await Database.open(join(home.paths.state, "open.db"), "write");
  await ledger.exec("PRAGMA journal_mode = WAL; CREATE TABLE names (name); INSERT INTO names VALUES ('IN THE WAL')");
  await home.hook({ ...call("echo SLIPPED"), session_id: "forgotten" });
  await home.hook(call("echo KEPT"));
  await home.cli("forget", "--session", "forgotten");

  mkdirSync(copy.paths.home, { mode: 0o755 });
  const result = await home.cli("backup", copy.paths.home);
  await ledger.close();
  t.match(result, { code: 0, stdout: /verified \d+ receipts.*Left out.*state\/link\n$/s });
  t.same([copy.paths.home, copy.paths.private, copy.paths.hook].map(modeOf), [0o700, 0o700, 0o700]);
  t.same([copy.paths.store, copy.paths.signingKey, copy.paths.fingerprintKey].map(modeOf), [0o600, 0o600, 0o600]);
  for (const name of ["config", "publicKey", "fingerprintKey", "hook"] as const) {
    t.same(readFileSync(copy.paths[name]), readFileSync(home.paths[name]), name);
  }
  t.match(readFileSync(join(copy.paths.state, "open.db"), "latin1"), /IN THE WAL/);
  t.match(copy.everything(), /echo KEPT/);
  t.notMatch(copy.everything(), /SLIPPED/);
  t.same(await copy.entries(), await home.entries());
  rmSync(home.paths.config);
});

t.test("one that is taken among calls, rotations and erasures verifies, and can go on recording", async (t) => {
  const running = await load(home, 2);
  let [isBusy, rounds] = [true, 0];
  const busy = (async () => {
    for (; isBusy; rounds += 1) {
      await callOnce(home.paths.commandSocket, "rotate");
      if (rounds % 4 === 0) await callOnce(home.paths.commandSocket, "forget", { before: Date.now() });
    }
  })();
  await until(() => rounds > 1);
  const copies = [new Home(t), new Home(t), new Home(t)];
  for (const result of await Promise.all(copies.map((copy) => home.cli("backup", copy.paths.home)))) {
    t.match(result, { code: 0, stderr: /^$/ });
  }
  isBusy = false;
  await busy;
  await home.stop();
  await running.ended;
  for (const copy of copies) {
    await copy.start();
    t.equal((await copy.hook(call("ls"))).code, 0);
    t.match(await verify(copy, "--key", home.paths.publicKey), { code: 0 });
  }
});

t.test("a gap that is not signed yet is signed by the restored home, and so is an unfinished rotation", async (t) => {
  const copy = new Home(t);
  await home.hook(call("missed"));
  renameSync(home.paths.signingKey, home.paths.nextSigningKey);
  t.equal((await home.cli("backup", copy.paths.home)).code, 0);
  renameSync(home.paths.nextSigningKey, home.paths.signingKey);
  await copy.start();
  t.match(await until(async () => (await copy.entries()).find(({ runtime }) => runtime.missed?.tool_name === "Bash")), {
    runtime: { event: "gap" },
  });
});

t.test("it overwrites nothing, and names what is wrong with the folder", async (t) => {
  mkdirSync(join(home.folder, "used"));
  writeFileSync(join(home.folder, "used/file"), "mine");
  symlinkSync(home.paths.home, join(home.folder, "alias"));
  const mistakes = { used: /not empty/, "used/file": /is a file/, "alias/a/b": /inside the home/, "": /is empty/ };
  for (const [folder, stderr] of Object.entries(mistakes))
    t.match(await home.cli("backup", folder), { code: 2, stderr });
  t.same(readdirSync(join(home.folder, "used")), ["file"]);
  t.match(await new Home(t).cli("backup", "copy"), { code: 1, stderr: /Nothing is recorded/ });
});

t.test("that of a system home is an ordinary home, without root's programs", async (t) => {
  const copy = new Home(t);
  writeFileSync(home.paths.systemMark, "");
  t.equal((await home.cli("backup", copy.paths.home)).code, 0);
  rmSync(home.paths.systemMark);
  t.same([copy.paths.systemMark, copy.paths.bin, copy.paths.signingKey].map(existsSync), [false, false, true]);
});

t.test("a home that was tampered with is copied as it is, and the command says so", async (t) => {
  const copy = new Home(t);
  await home.sql("DELETE FROM receipts WHERE sequence = 2");
  t.match(await home.cli("backup", copy.paths.home), { code: 1, stderr: /copy is kept.*Receipt 2/ });
  t.match(await verify(copy), { code: 1, flaw: { sequence: 2 } });
});
