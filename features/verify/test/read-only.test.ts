import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { CLI, Home, run } from "../../../test-support/home.ts";

const skip = spawnSync("unshare", ["-rm", "true"]).status !== 0 && "it needs `unshare` and user namespaces";

const home = await Home.started(t);
const emitter = await home.connect();
const emit = () => Promise.all(Array.from({ length: 10 }, () => emitter.emit({ tool: "Bash", sessionId: "s" })));
const keep = (name: string) =>
  cpSync(home.paths.home, join(home.folder, name), { recursive: true, filter: (path) => !/\.sock$|\/cmd$/.test(path) });
await emit();
await home.stop("SIGKILL");
keep("crashed");
keep("crashed without its shm file");
rmSync(join(home.folder, "crashed without its shm file/receipts.db-shm"));
await home.start();
await home.stop();
keep("stopped");

// A name that has to be escaped in SQLite's URI.
const disk = join(home.folder, "disk ?#%41");
mkdirSync(disk);
/** Runs a script in a mount namespace of its own, with a copy of one of the homes on a small disk. */
function onDisk(state: string, script: string) {
  const env = { ...home.env, RECEIPTS_HOME: join(disk, "home"), DISK: disk, NODE: process.execPath, CLI };
  const prepare = `receipts() { "$NODE" "$CLI" "$@"; }; mount -t tmpfs -o size=8m none "$DISK"; cp -a "$0" "$RECEIPTS_HOME"`;
  return run(["unshare", "-rm", "sh", "-ec", `${prepare}; ${script}`, state], { env, cwd: home.folder });
}

const DISKS = { "read-only": 'mount -o remount,ro "$DISK"', full: 'cat /dev/zero >"$DISK/filler" 2>&- || true' };
const RECEIPTS = { stopped: 14, crashed: 11, "crashed without its shm file": 11 };

for (const [kind, spoil] of Object.entries(DISKS)) {
  t.test(`a home on a ${kind} disk is read whole`, { skip }, async (t) => {
    for (const [state, count] of Object.entries(RECEIPTS)) {
      const result = await onDisk(state, `${spoil}; receipts verify --full; receipts export | wc -l`);
      t.match(
        result,
        { code: 0, stderr: /^$/, stdout: new RegExp(`holds: ${count} receipts.*\n${count}\n$`, "s") },
        state,
      );
    }
  });
}

t.test("a reader that could take no lock says so when the store begins to change", { skip }, async (t) => {
  const script = `mkdir view; mount -o bind,ro "$RECEIPTS_HOME" view
    RECEIPTS_HOME=view timeout 60 "$NODE" "$CLI" list --follow >listed & until [ -s listed ]; do sleep 0.05; done
    receipts key rotate; wait $!`;
  t.match(await onDisk("stopped", script), { code: 1, stderr: /began to change while it was read/ });
});

t.test("a backup that does not fit leaves nothing behind", { skip }, async (t) => {
  const script = `mv "$RECEIPTS_HOME" moved; ${DISKS.full}; truncate -s -40K "$DISK/filler"
    RECEIPTS_HOME=moved receipts backup "$DISK/backup" || ls "$DISK"`;
  t.match(await onDisk("stopped", script), { stdout: /^filler\n$/, stderr: /No backup was made.*disk is full/ });
});
