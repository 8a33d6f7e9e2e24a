// Runs one of the two large bundles, with the code that V8 compiled for it last time: adr/programs-are-bundled.md.
import { createRequire } from "node:module";
import { builtFile } from "../common/package.ts";
import { isCommand } from "./command-names.ts";

// An `import` of a part of Node loads all that this part could ever need.
const { accessSync, constants, readFileSync, statSync } = process.getBuiltinModule("node:fs");
const { Script } = process.getBuiltinModule("node:vm");
const { crc32 } = process.getBuiltinModule("node:zlib");

/** A program that runs for longer has started by then. */
const STARTED_MS = 1000;
const FOLDER = builtFile("bundles");

/** V8 itself checks little more than its version and the length of the source. */
function stampOf(bundle: string): string {
  return JSON.stringify(
    [bundle, process.execPath].map((path) => statSync(path)).map(({ ino, ctimeMs }) => [ino, ctimeMs]),
  );
}

/** A cache's first line. It has a checksum, since V8 crashes on damaged code. */
const headOf = (stamp: string, code: Buffer): Buffer => Buffer.from(`${stamp} ${crc32(code)}\n`);

function readCache(path: string, stamp: string): Buffer | undefined {
  try {
    const cache = readFileSync(path);
    const start = cache.indexOf("\n") + 1;
    const code = cache.subarray(start);
    return cache.subarray(0, start).equals(headOf(stamp, code)) ? code : undefined;
  } catch {
    return undefined;
  }
}

/** Only beside the bundle, so that whoever can write the cache could have changed the code as well. */
async function writeCache(path: string, stamp: string, compiled: () => Buffer): Promise<void> {
  try {
    accessSync(FOLDER, constants.W_OK);
    const { replaceFile } = await import("../common/replace-file.ts");
    const code = compiled();
    await replaceFile(path, Buffer.concat([headOf(stamp, code), code]), 0o644);
  } catch {
    // The next start is as slow as this one.
  }
}

/** Each use of a bundle compiles other functions, and so has a cache of its own. */
async function runBundle(name: string, use: string, words: string[]): Promise<void> {
  const [bundle, cache] = [`${FOLDER}/${name}.cjs`, `${FOLDER}/${name}.${use}.cache`];
  const stamp = stampOf(bundle);
  const source = `(function (module, require, __filename) {${readFileSync(bundle, "utf8")}\n})`;
  const script = new Script(source, { filename: bundle, cachedData: readCache(cache, stamp) });
  const module = { exports: {} as { run(words: string[]): Promise<void> } };
  script.runInThisContext()(module, createRequire(bundle), bundle);

  const running = module.exports.run(words);
  if (script.cachedDataRejected !== false) {
    await Promise.race([running, new Promise((resolve) => setTimeout(resolve, STARTED_MS).unref())]);
    await writeCache(cache, stamp, () => script.createCachedData());
  }
  await running;
}

export function runCommand(words: string[]): Promise<void> {
  return runBundle("commands", isCommand(words[0]) ? words[0] : "other", words);
}

export async function runDaemon(): Promise<void> {
  await runBundle("daemon", "run", []);
  // Sockets and timers that outlive a stop, or a start that failed half-way, must not keep the process.
  setTimeout(() => process.exit(), 10).unref();
}
