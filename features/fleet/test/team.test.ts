import { writeFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { Runner } from "../../../setup/jobs/test/support.ts";
import { User, write } from "../../../setup/test/support.ts";
import { until } from "../../../test-support/home.ts";
import { needsNats } from "../../../test-support/nats.ts";
import { emit, forwarded, report, startFleet } from "./support.ts";

t.jobs = 2;

t.test(
  "what an enrolled team vouches for needs no enrolling, and a finished job is not quiet",
  needsNats,
  async (t) => {
    const { server, reader, machine } = await startFleet(t);
    for (const name of ["team", "other"])
      writeFileSync(join(reader.folder, `${name}.pem`), (await reader.cli("key", "create", `${name}.key`)).stdout);
    const keyOf = (name: string) => ["--key", join(reader.folder, `${name}.key`)];
    const ci = new Runner(t);
    Object.assign(ci.env, { CI_JOB_ID: "41", CI_COMMIT_SHA: "3f2a9c1" });
    write(ci.paths.config, `[fleet]\nservers = ["${server.url}"]`);
    t.equal((await ci.sh("fire PreToolUse c1 ls", ...keyOf("team"))).code, 0);
    t.match(await ci.sh("true"), { code: 0, stderr: /not sent to your fleet/ });
    t.match(await report(reader), { code: 1, machines: { length: 1, 0: { findings: [{ kind: "not-enrolled" }] } } });

    await reader.cli("fleet", "enrol", "team.pem", "--team");
    const job = { team: "team", job: { finished: true, commit: "3f2a9c1" }, receipts: 6, findings: { length: 0 } };
    t.match(await report(reader, "--quiet-after", "now"), { code: 0, of: { 41: job }, teams: [{ name: "team" }] });

    const [ada, eve] = await Promise.all([machine(), machine()]);
    await emit(ada, 3);
    await forwarded(ada);
    await report(reader);
    await ada.cli("key", "vouch", ...keyOf("team"), "--name", "ada");
    await eve.cli("key", "vouch", ...keyOf("other"), "--name", "eve");
    const [size] = [await forwarded(ada), await forwarded(eve)];
    const mixed = await report(reader, "--quiet-after", "now");
    t.same([mixed.kinds("ada"), mixed.of.ada.receipts, mixed.of.eve], [["quiet"], size, undefined]);

    await reader.cli("fleet", "remove", "ada");
    await reader.cli("fleet", "enrol", "other.pem");
    t.match(await report(reader), { code: 0, of: { eve: { team: "other" }, ada: undefined } }, "a removal lasts");
    t.match((await reader.cli("fleet", "trim", "--before", "now")).stdout, "1 finished job");
    t.match(await report(reader), { code: 0, of: { 41: undefined } });

    await server.kill();
    t.match(await ci.sh("true", ...keyOf("team")), { code: 0, stderr: /\[fleet\] did not get 5 receipts/ });
  },
);

t.test("hooks that are removed, by command or by hand, are a finding", needsNats, async (t) => {
  const { server, reader, enrol } = await startFleet(t);
  const user = new User(t);
  write(user.paths.config, `[fleet]\nservers = ["${server.url}"]`);
  await user.setup();
  await enrol("ada", user);
  await forwarded(user);
  t.match(await report(reader), { code: 0, of: { ada: { agents: ["claude-code"], mode: "shadow", version: /^\d/ } } });
  t.match((await reader.cli("fleet")).stdout, /ada +ok +claude-code +shadow +\d/);

  const finding = async (message: RegExp) => {
    const { code, stdout } = await reader.cli("fleet");
    t.match(
      { code, stdout },
      { code: 1, stdout: new RegExp(`ada: recording-off\\. .*${message.source}.*\n.*1 finding`) },
    );
    await reader.cli("fleet", "accept", "ada");
    await user.setup();
  };
  t.match(await user.setup("--remove"), { stdout: /has stopped/ });
  await finding(/claude-code were removed/);
  await user.cli("daemon", "stop");
  await user.setup("--remove");
  await finding(/claude-code were removed/);
  write(user.settings, {});
  await until(async () => (await report(reader)).code === 1);
  await finding(/by hand/);
  await forwarded(user);
  t.match(await report(reader), { code: 0 });
});
