import { generateKeyPairSync } from "node:crypto";
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import t, { type Test } from "tap";
import { load } from "../../../daemon/test/load.ts";
import { callOnce } from "../../../emitter-sdk/connection.ts";
import { Home, until } from "../../../test-support/home.ts";
import { verifyInProcess as verify } from "../../../test-support/verify.ts";

async function save(home: Home, name: string, ...words: string[]) {
  writeFileSync(join(home.folder, name), (await home.cli(...words)).stdout);
  return join(home.folder, name);
}

async function record(home: Home, count: number) {
  await home.start();
  const emitter = await home.connect();
  await Promise.all(Array.from({ length: count }, () => emitter.emit({ tool: "t", sessionId: "s" })));
  await home.stop();
}

function restore(home: Home, from: string) {
  rmSync(home.paths.home, { recursive: true, force: true });
  cpSync(from, home.paths.home, { recursive: true });
}

function unconfiguredCopy(t: Test, from: string) {
  const home = new Home(t);
  restore(home, from);
  rmSync(home.paths.config);
  return home;
}

// A chain whose running daemon writes to a checkpoint folder, with a copy of its home from before and after its last run.
const chain = new Home(t);
const keep = (name: string) => {
  cpSync(chain.paths.home, join(chain.folder, name), { recursive: true });
  return join(chain.folder, name);
};
const FOLDER = join(chain.folder, "checkpoints");
await chain.start();
chain.configure(`[checkpoints]\nfolder = "${FOLDER}"\ninterval_seconds = 0.05`);
await chain.hook({ hook_event_name: "Stop" });
await until(async () => !(await verify(chain)).notChecked.some((item: string) => item.includes("rollback")));
await chain.stop();
const backup = keep("backup");
await record(chain, 5);
const later = keep("later");

t.test("rotations under load, with kill -9 among them, leave a chain that verifies from its first key", async (t) => {
  const home = await Home.started(t);
  const [key, checkpoint] = [await save(home, "key.pem", "key", "show"), await save(home, "old.txt", "checkpoint")];
  let rotations = 0;
  for (let round = 0; round < 8; round += 1) {
    const running = await load(home, 4);
    const before = rotations;
    const rotating = (async () => {
      for (; ; rotations += 1) await callOnce(home.paths.commandSocket, "rotate");
    })().catch(() => {});
    await until(() => rotations > before + 1);
    await sleep(round);
    await home.stop("SIGKILL");
    await Promise.all([running.ended, rotating]);
    await home.start();
  }
  t.ok((await home.entries()).filter(({ runtime }) => runtime.event === "key-rotation").length >= rotations);
  t.equal((await home.cli("key", "show")).stdout, readFileSync(key, "utf8"));
  const pinned = ["--key", key, "--checkpoint", checkpoint];
  for (const more of [[], ["--full"], [await save(home, "export.jsonl", "export")]]) {
    t.match(await verify(home, ...more, ...pinned), { code: 0, signer: { confirmed: true } });
  }
});

t.test("a rotation that was cut off is dropped before its receipt, and finished after it", async (t) => {
  const home = unconfiguredCopy(t, backup);
  const { signingKey, nextSigningKey } = home.paths;
  const oldKey = readFileSync(signingKey, "utf8");
  writeFileSync(nextSigningKey, generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "pem" }));
  await record(home, 1);
  t.equal(readFileSync(signingKey, "utf8"), oldKey);

  t.equal((await home.cli("key", "rotate")).code, 0, "with the daemon down, too");
  renameSync(signingKey, nextSigningKey);
  writeFileSync(signingKey, oldKey);
  await record(home, 1);
  t.notOk(existsSync(nextSigningKey));
  t.notOk(home.everything().includes(oldKey));
  t.ok((await verify(home, "--full")).valid);
});

t.test("a home restored from an older copy fails against a saved checkpoint, also once it has grown", async (t) => {
  const saved = await save(chain, "saved.txt", "checkpoint");
  t.equal((await verify(unconfiguredCopy(t, later), "--checkpoint", saved)).code, 0);

  const home = unconfiguredCopy(t, backup);
  t.equal((await verify(home)).code, 0, "a copy of the folder is a backup");
  t.match(await verify(home, "--checkpoint", saved), { code: 1, flaw: { code: "checkpoint" } });
  await record(home, 30);
  t.match(await verify(home, "--checkpoint", saved), { code: 1, flaw: { message: /rolled back/ } });

  const other = new Home(t);
  await record(other, 1);
  t.match(await verify(other, "--checkpoint", saved), { code: 1, flaw: { message: /not the chain/ } });
  t.match(await home.verify("--checkpoint", home.paths.publicKey), { code: 2, stderr: /not a signed checkpoint/ });
});

t.test("a configured folder receives checkpoints, and verify uses it unasked", async (t) => {
  const home = chain;
  t.equal((await verify(home)).code, 0);

  restore(home, backup);
  t.equal((await verify(home)).code, 1);
  for (const count of [5, 20]) await record(home, count);
  t.match(await verify(home), { code: 1, flaw: { message: /checkpoints.*rolled back/ } });

  await t.test("a damaged file there is passed over with a note, and the others still count", async (t) => {
    const folder = join(FOLDER, readdirSync(FOLDER)[0]!);
    const files = readdirSync(folder)
      .sort()
      .map((name) => join(folder, name));
    const whole = readFileSync(files.at(-1)!);
    const cuts = Array.from({ length: whole.length - 1 }, (_, length) => whole.subarray(0, length));
    for (const [index, content] of [...cuts, Buffer.alloc(whole.length), "x".repeat(1e6)].entries()) {
      writeFileSync(join(folder, `9${index}.checkpoint`), content);
    }
    mkdirSync(join(folder, "folder.checkpoint"));
    t.match(await verify(home), { code: 1, flaw: { message: /rolled back/ } });

    for (const file of files.slice(0, -1)) truncateSync(file);
    truncateSync(home.paths.checkpoint);
    const damaged = cuts.length + 3 + files.length - 1;
    const { code, notes, notChecked } = await verify(home);
    t.equal(code, 0);
    t.match(notes, [/beside the store is missing or damaged/, `Passed over ${damaged} damaged files`]);
    t.notMatch(notChecked.join(), /rollback/);
  });
});
