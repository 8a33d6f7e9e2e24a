import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { FrameReader } from "../../emitter-sdk/frames.ts";
import { pathsOf } from "../../emitter-sdk/paths.ts";
import { ROOT } from "../../test-support/shared.ts";

const built = (platform: string) => join(ROOT, "dist", "native", platform, "receipts-hook");
const [native, portable, arm64] = [
  built(`${process.platform}-${process.arch}`),
  built("portable"),
  built("linux-arm64"),
];
/** From Debian's qemu-user and libc6-arm64-cross. */
const [QEMU, ARM64_LIBRARIES] = ["/usr/bin/qemu-aarch64", "/usr/aarch64-linux-gnu"];
const unlessThere = (...paths: string[]) =>
  paths.flatMap((path) => (existsSync(path) ? [] : `${path} is absent`))[0] ?? false;

/** `npm run build:all-hooks` builds the last two. */
export const FORMS = [
  { name: "native", command: [native], skip: unlessThere(native) },
  { name: "node", command: [process.execPath, join(ROOT, "dist", "hook", "main.js")], skip: false },
  { name: "macOS source", command: [portable], skip: unlessThere(portable) },
  { name: "arm64", command: [QEMU, "-L", ARM64_LIBRARIES, arm64], skip: unlessThere(arm64, QEMU, ARM64_LIBRARIES) },
];

export function scratchPaths(t) {
  const home = mkdtempSync("/tmp/hook-");
  t.teardown(() => rmSync(home, { recursive: true, force: true }));
  return pathsOf(home);
}

/** Stands in for the daemon, and returns the frames that it has been sent. */
export async function listen(t, path, onFrame) {
  const frames = [];
  const server = createServer((socket) => {
    const reader = new FrameReader();
    socket.on("error", () => {});
    socket.on("data", (chunk) => reader.push(chunk, (frame) => (frames.push(frame), onFrame(frame, socket))));
  });
  await once(server.listen(path), "listening");
  t.after(() => void server.close());
  return frames;
}

/** `input` is the whole of stdin, or a function that writes it. */
export async function run(words, input, env = {}) {
  const child = spawn(words[0], words.slice(1), { env });
  child.stdin.on("error", () => {});
  if (typeof input === "function") input(child.stdin, child);
  else child.stdin.end(input);
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  return { code, stdout, stderr };
}

export const notesIn = (paths) =>
  (existsSync(paths.gaps) ? readdirSync(paths.gaps) : []).map((name) =>
    JSON.parse(readFileSync(join(paths.gaps, name), "utf8")),
  );
