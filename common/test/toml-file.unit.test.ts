import { join } from "node:path";
import t from "tap";
import { TomlFile } from "../settings/toml-file.ts";

const open = (t, text) => new TomlFile(join(t.testdir({ "a.toml": text }), "a.toml"));
const [COMMAND, ARGS] = ["command", "args"].map((key) => ["servers", "a.b", key]);
const DECOYS = `# command = "no"\nnote = """\n[servers."a.b"]\ncommand = "no" """\nbig = 9007199254740993\n`;

t.test("a command and its arguments are edited in any spelling, and come back byte for byte", async (t) => {
  for (const table of [
    `[servers."a.b"]\ncommand = "x" # why\nargs = ["-y", 'z#']\n[servers.c]\ncommand = "c"\n`,
    `[servers.'a.b']\r\n  args = [\r\n    "-y", # it's "so"\r\n    "z",\r\n  ]\r\n  command='x'\r\n`,
    `[servers."a.b"]\ncommand = "x" # why\n\n[servers."a.b".env]\nargs = "no"\n`,
    `[servers."a.b"]\nargs = []\n"command" = "x"`,
    `servers."a.b".command = "x"\nother = 1\n`,
    `[servers]\n"a.b" = { command = "x", env = { K = "v" } }\n`,
    `servers = { "a.b".command = "x" }\n`,
  ]) {
    const file = open(t, DECOYS + table);
    const [hadArgs, args] = [file.get(ARGS) !== undefined, file.get(ARGS) ?? []];
    file.spliceFirst(ARGS, 0, ["mcp", 'q"$&', "x"]);
    file.set(COMMAND, "/a b/receipts");
    t.same([file.get(COMMAND), file.get(ARGS)], ["/a b/receipts", ["mcp", 'q"$&', "x", ...args]]);
    file.spliceFirst(ARGS, 3, []);
    file.set(COMMAND, "x");
    if (!hadArgs) file.remove(ARGS);
    t.equal(file.text, DECOYS + table);
  }
});

t.test("a fault is named by its place", async (t) => {
  t.throws(() => open(t, "a = 1\nb = \n"), /a\.toml:2:\d+: not valid TOML/);
});
