import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import t, { type Test } from "tap";
import { Home, until } from "../../../test-support/home.ts";
import { ROOT } from "../../../test-support/shared.ts";
import { startWitness } from "../../../test-support/witness.ts";
import { watch } from "../../watch/watch.ts";

const GOPATH = "/usr/share/gocode";
const hasGo = spawnSync("go", ["version"]).status === 0 && existsSync(`${GOPATH}/src/golang.org/x/mod`);

async function witnessedHome(t: Test) {
  const [home, witness] = [await Home.started(t), await startWitness(t)];
  const register = async () => (witness.logKey = (await home.cli("key", "show", "--vkey")).stdout.trim());
  await register();
  home.configure(witness.config);
  /** Returns the last one's sequence. */
  async function record(count: number, command = "ls") {
    const emitter = await home.connect({ timeoutMs: 60_000 });
    const all = await Promise.all(
      Array.from({ length: count }, () => emitter.emit({ tool: "Bash", sessionId: "s", input: { command } })),
    );
    await emitter.close();
    return all.at(-1)!.sequence;
  }
  const cosigned = async (size: number) => {
    await until(
      async () => JSON.parse((await home.cli("daemon", "status", "--json")).stdout).witnesses[0].size >= size,
    );
    return size;
  };
  return { home, witness, register, record, cosigned };
}

t.test("the chain is cosigned as it grows, and a store, an export and a bundle say how far", async (t) => {
  const { home, witness, record, cosigned } = await witnessedHome(t);
  for (const count of [1, 5, 249, 300]) await cosigned(await record(count));
  await home.stop();
  const { length } = await home.entries();
  const whole = { valid: true, witnessed: [{ witness: "witness.example", size: length, time: /^2\d{3}-/ }] };
  t.match(await home.verify("--witness", witness.key), whole);
  t.match(
    (await home.cli("verify", "--witness", witness.key)).stdout,
    `fixed the history up to receipt ${length}, by 2`,
  );

  const [file = ""] = readdirSync(join(home.paths.home, "witnesses"));
  writeFileSync(join(home.folder, "export"), (await home.cli("export")).stdout);
  t.match(await home.verify("export", "--witness", witness.key, "--checkpoint", join("home/witnesses", file)), whole);
  t.match(await home.verify("export", "--witness", witness.key), { code: 1, flaw: { code: "witness" } });

  await home.cli("bundle", "--session", "s", "-o", "bundle");
  t.match(await home.verify("bundle", "--witness", witness.key), { valid: true, witnessed: [{ size: length + 1 }] });
  t.match(await home.verify("bundle", "--witness", (await startWitness(t)).key), {
    code: 1,
    flaw: { message: /cosigned none/ },
  });
  t.match(await home.verify("--witness", "nonsense"), { code: 2, stderr: /NAME\+ID\+KEY/ });

  await t.test(
    "Go's packages accept our notes and proofs",
    { skip: !hasGo && "Debian's golang-golang-x-mod-dev is absent" },
    async (t) => {
      const files = witness.accepted.map((body, at) => {
        writeFileSync(join(home.folder, `${at}`), body);
        return `${at}`;
      });
      const env = { PATH: process.env.PATH, GOPATH, GO111MODULE: "off", GOCACHE: join(tmpdir(), "receipts-go-cache") };
      const program = join(ROOT, "features/witnesses/test/check-with-go.go");
      const sizes = execFileSync("go", ["run", program, witness.logKey, ...files], {
        env,
        cwd: home.folder,
        encoding: "utf8",
      });
      t.ok(files.length >= 5);
      t.equal(sizes.trim().split("\n").length, files.length);
    },
  );
});

t.test(
  "recording does not wait for a witness, and goes on being cosigned after an outage and a rotation",
  async (t) => {
    const { home, witness, register, record, cosigned } = await witnessedHome(t);
    const before = await cosigned(await record(3));
    witness.isDown = true;
    await record(300);
    await home.cli("bundle", "--session", "s", "-o", "bundle");
    t.match(await home.verify("bundle", "--witness", witness.key), {
      valid: true,
      witnessed: [{ size: before }],
      notes: [/later ones rest on/],
    });
    const text = readFileSync(join(home.folder, "bundle"), "utf8");
    writeFileSync(join(home.folder, "bundle"), text.replace(/("consistency": \[\s*")\w{8}/, "$100000000"));
    t.match(await home.verify("bundle"), { valid: false, flaw: { code: "witness" } });
    witness.isDown = false;
    witness.hangUp();
    await cosigned(await record(1));

    const alerts = await watch(home.paths, (problem) => t.fail(problem));
    t.match((await home.cli("key", "rotate")).stdout, "--vkey");
    t.match((await alerts.next()).value, { alert: "witness-refusal", message: /unknown-key/ });
    await alerts.return(undefined);
    t.match((await home.cli("daemon", "status")).stdout, /does not know this chain's key/);
    await register();
    const size = await cosigned(await record(1));
    t.match(await home.verify("--witness", witness.key), { valid: true, witnessed: [{ size }] });
    t.equal((await home.list("--event", "witness-refusal")).length, 1);
  },
);

t.test("a home that is rewritten with its own key fails, whatever is done with the cosignatures", async (t) => {
  const { home, witness, record, cosigned } = await witnessedHome(t);
  const [early, folder] = [join(home.folder, "early"), join(home.paths.home, "witnesses")];
  await cosigned(await record(2));
  await home.stop();
  cpSync(home.paths.home, early, { recursive: true });
  await home.start();
  await cosigned(await record(3, "rm -r important"));
  await home.stop();
  cpSync(folder, join(home.folder, "latest"), { recursive: true });

  rmSync(home.paths.home, { recursive: true });
  cpSync(early, home.paths.home, { recursive: true });
  await home.start();
  await record(9);
  await until(async () => (await home.list("--event", "witness-refusal")).length > 0);
  await home.stop();
  t.match(await home.verify("--full"), { valid: true }, "the key alone can't tell");
  const verify = () => home.verify("--witness", witness.key);
  t.match(await verify(), { code: 1, flaw: { message: /has seen another history/ } });
  cpSync(join(home.folder, "latest"), folder, { recursive: true });
  t.match(await verify(), { code: 1, flaw: { message: /rolled back or rewritten/ } });
  rmSync(folder, { recursive: true });
  t.match(await verify(), { code: 1, flaw: { message: /cosigned none/ } });
});
