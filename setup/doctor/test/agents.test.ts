import { createHash } from "node:crypto";
import { appendFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { notesIn } from "../../../hook/test/support.ts";
import { canonical } from "../../../receipt/canonical.ts";
import { CLIENTS, needsClient, runRealClient } from "../../../test-support/real-client.ts";
import { readJson, User, write } from "../../test/support.ts";
import { problemsOf } from "./support.ts";

async function setUp(t, id, ...flags) {
  const user = new User(t);
  mkdirSync(join(user.folder, "app"));
  await user.cli("setup", id, "--no-start", ...flags);
  const problems = async () => (await problemsOf(user)).problems.filter(({ check }) => check === "settings");
  const expect = async (...expected) => {
    const found = await problems();
    t.match([found.length, ...found], [expected.length, ...expected]);
  };
  return { user, expect, at: (name) => join(user.folder, name) };
}

/** Writes what Codex does when the user trusts every hook of the file. */
function trustInCodex(file, config) {
  const states = Object.entries(readJson(file).hooks).map(([event, [{ hooks }]]) => {
    const name = event.replaceAll(/\B[A-Z]/g, "_$&").toLowerCase();
    const identity = canonical({ event_name: name, hooks: [{ ...hooks[0], async: false }] });
    const hash = createHash("sha256").update(identity).digest("hex");
    return `[hooks.state."${file}:${name}:0:0"]\ntrusted_hash = "sha256:${hash}"\n`;
  });
  write(config, states.join(""));
}

t.jobs = 2;

t.test("Codex: hooks that are untrusted, changed or switched off", async (t) => {
  const { user, expect, at } = await setUp(t, "codex");
  const [file, config] = [at(".codex/hooks.json"), at(".codex/config.toml")];
  await expect({ level: "failure", message: /does not run the hooks .* until you trust/ });
  trustInCodex(file, config);
  await expect();
  t.match(
    (await user.cli("setup", "codex", "--no-start", "--enforce")).stdout,
    /Warning: .*PreToolUse hooks .*changed/,
  );

  await t.test("the real client agrees", needsClient("codex"), async (t) => {
    const script = { turns: [CLIENTS.codex.shell("true")] };
    await runRealClient({ agent: "codex", home: user.folder, project: at("app"), script, args: ["-m", "gpt-5.5"] });
    const fired = new Set(notesIn(user.paths).map(({ event }) => event));
    t.same(fired, new Set(["SessionStart", "UserPromptSubmit", "PostToolUse", "Stop", "SessionEnd"]));
  });

  trustInCodex(file, config);
  appendFileSync(config, "enabled = false\n[features]\nhooks = false\n");
  await expect({ message: /sets "features.hooks" to false/ }, { message: /SessionEnd hooks .* are switched off/ });
});

t.test("Gemini CLI: an untrusted folder, and hooks that are switched off", async (t) => {
  const { user, expect, at } = await setUp(t, "gemini-cli", "--project", "app");
  await expect({ level: "failure", message: /runs no hook in \S+app, which you have not trusted/ });
  write(at(".gemini/trustedFolders.json"), { [at("other")]: "TRUST_PARENT" });
  await expect();
  write(at(".gemini/trustedFolders.json"), { [user.folder]: "TRUST_FOLDER", [at("app")]: "DO_NOT_TRUST" });
  write(at(".gemini/settings.json"), { hooksConfig: { enabled: false, disabled: ["receipts"] } });
  await expect({ message: /hooksConfig.enabled/ }, { message: /switches off "receipts"/ }, { message: /not trusted/ });
});

t.test("Copilot CLI: an untrusted project, and hooks that are switched off", async (t) => {
  const { user, expect, at } = await setUp(t, "copilot-cli", "--project", "app");
  await expect({ level: "failure", message: /until you trust that folder/ });
  write(at(".copilot/config.json"), `// Managed.\n{"trustedFolders": [${JSON.stringify(user.folder)}]}`);
  await expect();
  write(at("app/.claude/settings.json"), { disableAllHooks: true });
  write(at(".copilot/settings.json"), { disabledHooks: ["a key"] });
  await expect({ level: "failure", message: /sets "disableAllHooks"/ }, { level: "warning", message: /disabledHooks/ });
});

t.test("OpenCode: an edited plugin, and an agent that is installed and not set up", async (t) => {
  const { expect, at } = await setUp(t, "opencode");
  await expect();
  appendFileSync(at(".config/opencode/plugins/tool-receipts.js"), "}");
  mkdirSync(at(".cursor"));
  await expect({ level: "failure", message: /not this version's plugin/ }, { level: "warning", fix: /setup cursor/ });
});
