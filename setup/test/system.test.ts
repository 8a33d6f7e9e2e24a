import { execFileSync, spawnSync } from "node:child_process";
import {
  chmodSync,
  chownSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import t from "tap";
import { pathsOf, SYSTEM_HOMES } from "../../emitter-sdk/paths.ts";
import { CLI, run, until } from "../../test-support/home.ts";
import { findAccount } from "../system/accounts.ts";
import { readJson, write } from "./support.ts";

const isRoot = process.platform === "linux" && process.getuid() === 0;

t.test("system mode, with real users", { skip: !isRoot && "it needs root, on Linux" }, async (t) => {
  const root = mkdtempSync("/tmp/system-");
  chmodSync(root, 0o755);
  const env = { PATH: `${process.env.PATH}:/usr/sbin`, HOME: root };
  const [agent, other] = ["agent", "other"].map((role) => {
    const name = `receipts-${role}-${process.pid}`;
    execFileSync("useradd", ["--user-group", "--no-create-home", "--no-log-init", name], { env });
    const account = { ...findAccount(name), home: join(root, role) };
    mkdirSync(account.home);
    chownSync(account.home, account.uid, account.gid);
    return account;
  });
  const paths = pathsOf(join(root, SYSTEM_HOMES, String(agent.uid)));
  const gemini = join(root, "etc/gemini-cli/settings.json");
  const admin = (...words) => run([paths.launcher, ...words], { env, cwd: root });
  const setup = (...flags) => run([process.execPath, CLI, "setup", "--system", "--root", root, ...flags], { env });
  t.teardown(async () => {
    if (existsSync(paths.launcher)) await admin("daemon", "stop");
    for (const name of [agent.name, other.name, `receipts-${agent.uid}`])
      spawnSync("userdel", ["--force", name], { env });
    rmSync(root, { recursive: true });
  });

  const as = ({ uid, gid, home }, words, input = "") =>
    run(["setpriv", `--reuid=${uid}`, `--regid=${gid}`, "--clear-groups", ...words], {
      env: { ...env, HOME: home },
      cwd: home,
      input,
    });
  const cli = (...words) => as(agent, [paths.launcher, ...words]);
  const call = (id) =>
    JSON.stringify({ session_id: "s", hook_event_name: "PostToolUse", tool_name: "Bash", tool_use_id: id });
  const emit = (user, id) => as(user, [paths.hook, "--home", paths.home], call(id));
  const verify = async () => JSON.parse((await cli("verify", "--full", "--json")).stdout);

  t.match(await setup("--user", "root"), { code: 2, stderr: /root's reach/ });
  t.match(await setup("--user", agent.name), { code: 0, stderr: /^$/ });
  t.match(await cli("setup", "claude-code"), { code: 0, stdout: /test event/ });

  await t.test("the audited user can emit and read", async (t) => {
    t.equal((await emit(agent, "seen")).code, 0);
    t.match((await cli("export")).stdout, new RegExp(`"uid":${agent.uid}[^\n]*"correlation_id":"seen"`));
    t.match(JSON.parse((await cli("doctor", "--json")).stdout), { healthy: true, mode: "system" });
  });

  await t.test("and can't read the key, write the evidence or the programs, or give commands", async (t) => {
    const may = async (user, flag, path) => (await as(user, ["test", flag, path])).code === 0;
    const programs = [paths.bin, paths.hook, paths.launcher, join(paths.bin, "package/dist/cli/main.js")];
    const evidence = [paths.store, `${paths.store}-wal`, `${paths.store}-shm`, paths.checkpoint, paths.publicKey];
    for (const path of [paths.home, paths.config, paths.systemMark, paths.log, ...evidence, ...programs]) {
      t.same([await may(agent, "-r", path), await may(agent, "-w", path)], [true, false], path);
    }
    t.same([existsSync(paths.signingKey), await may(agent, "-r", paths.signingKey)], [true, false]);
    for (const words of [
      ["daemon", "stop"],
      ["daemon", "run"],
      ["key", "rotate"],
    ]) {
      t.match(await cli(...words), { code: 1, stderr: /only the daemon's own user/ });
    }
    t.notOk(await may(other, "-x", paths.home), "another user can't enter");
  });

  await t.test("the daemon's user can replace no program, and can't make root follow a link", async (t) => {
    const daemon = { ...findAccount(`receipts-${agent.uid}`), home: root };
    for (const path of [paths.bin, paths.launcher]) t.not((await as(daemon, ["mv", path, `${path}.old`])).code, 0);

    const roots = join(root, "roots-file");
    writeFileSync(roots, "");
    await as(daemon, ["ln", "-sf", roots, paths.log]);
    t.match(await setup("--user", agent.name), { code: 1, stderr: /daemon\.log is a link/ });
    t.equal(statSync(roots).uid, 0);
    rmSync(paths.log);

    // The released version had the programs in the home.
    rmSync(join(paths.home, "bin"));
    mkdirSync(join(paths.home, "bin/package"), { recursive: true });
    t.equal((await setup("--user", agent.name)).code, 0);
    t.equal(realpathSync(join(paths.home, "bin/receipts")), paths.launcher);
  });

  await t.test("what the hook starts runs as the audited user", async (t) => {
    const transcript = join(agent.home, ".claude/projects/p/s.jsonl");
    await as(agent, ["sh", "-c", 'mkdir -p -m 700 "${0%/*}" && echo {} >"$0"', transcript]);
    const known = readdirSync(paths.state);
    const event = JSON.stringify({ session_id: "s", hook_event_name: "SessionStart", transcript_path: transcript });
    t.equal((await as(agent, [paths.hook, "--home", paths.home, "--reconcile"], event)).code, 0);
    const statsOf = (name) => !known.includes(name) && statSync(join(paths.state, name), { throwIfNoEntry: false });
    t.equal((await until(() => readdirSync(paths.state).map(statsOf).find(Boolean))).uid, agent.uid);
  });

  await t.test("the recorder sees a project that the daemon can't", async (t) => {
    const cwd = join(agent.home, "project");
    await as(agent, ["sh", "-c", 'mkdir -m 700 "$0" && git init -q "$0"', cwd]);
    const send = (hook_event_name, ...flags) => {
      const call = { tool_name: "Bash", tool_input: { command: "touch made" }, tool_use_id: "touch" };
      const event = { session_id: "work", cwd, hook_event_name, ...(flags.length === 0 && call) };
      return as(agent, [paths.hook, "--home", paths.home, ...flags], JSON.stringify(event));
    };
    await send("SessionStart", "--reconcile");
    await send("PreToolUse");
    await as(agent, ["sh", "-c", 'echo "a line" > "$0"', join(cwd, "made")]);
    await send("PostToolUse");
    await send("SessionEnd", "--reconcile");
    t.match(JSON.parse((await cli("session", "work", "--json")).stdout).changes, [{ path: "made", status: "added" }]);
    t.match(JSON.parse((await cli("blame", join(cwd, "made"), "--json")).stdout), { session_id: "work" });
  });

  await t.test("with the daemon down, the store can be read and a gap noted", async (t) => {
    t.equal((await admin("daemon", "stop")).code, 0);
    t.equal((await emit(agent, "missed")).code, 1);
    t.has(await verify(), { valid: true, gaps: 0 });
    t.equal((await admin("daemon", "start")).code, 0);
    t.equal((await admin("key", "rotate")).code, 0);
    t.has(await verify(), { valid: true, gaps: 1 });
    t.match((await cli("export")).stdout, '"call_ids":["missed"]');
  });

  await t.test("managed hooks are out of the user's reach, replace theirs, and leave other users alone", async (t) => {
    const coverage = async () => JSON.parse((await cli("daemon", "status", "--json")).stdout).coverage;
    t.same(await coverage(), { agents: ["claude-code"], unchecked: ["claude-code"], mode: "shadow", system: true });
    write(gemini, '{"general": {"vimMode": true}}');
    writeFileSync(paths.config, '[policy]\nmode = "enforce"\n');
    t.match(await setup("--user", agent.name, "--managed"), { code: 0, stdout: /OpenCode takes no hooks/ });
    t.match(await cli("setup", "claude-code"), { code: 0, stdout: /administrator's hooks record it.*hooks are out/s });
    t.match(await cli("setup", "--remove"), { code: 0, stdout: /Only root/ });
    const agents = ["claude-code", "codex", "copilot-cli", "cursor", "gemini-cli"];
    t.same(await coverage(), { agents, managed: agents, mode: "enforce", system: true });
    t.notMatch((await cli("export")).stdout, '"lost"');

    const settings = join(root, `etc/claude-code/managed-settings.d/tool-receipts-${agent.uid}.json`);
    t.same([(await as(agent, ["cat", settings])).code, (await as(agent, ["rm", "-f", settings])).code], [0, 1]);
    const { command } = readJson(settings).hooks.PreToolUse[0].hooks[0];
    t.same(await as(other, ["sh", "-c", command], call("of-another")), { code: 0, stdout: "", stderr: "" });
    t.equal((await as(agent, ["sh", "-c", command], call("managed"))).code, 0);
    t.match((await cli("export")).stdout, '"correlation_id":"managed"');
  });

  t.equal((await setup("--user", agent.name, "--remove")).code, 0);
  t.same(
    [readJson(gemini), readdirSync(join(root, "etc")).sort()],
    [{ general: { vimMode: true } }, ["gemini-cli", "systemd"]],
  );
  t.same([existsSync(paths.emitSocket), existsSync(paths.store)], [false, true]);
});
