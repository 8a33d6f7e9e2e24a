// What is timed. Real text comes from the installed dependencies, so that it was not written with this code in mind.
import { randomBytes, randomInt, randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { builtFile } from "../common/package.ts";
import type { Json, JsonObject } from "../receipt/json.ts";

const TYPESCRIPT = readFileSync(createRequire(import.meta.url).resolve("typescript"), "utf8");
const LOCK_FILE = JSON.stringify(JSON.parse(readFileSync(builtFile("../package-lock.json"), "utf8")));

export const pick = <Item>(items: readonly [Item, ...Item[]]): Item => items[randomInt(items.length)] ?? items[0];
const word = (length: number): string =>
  randomBytes(length).toString("base64url").replace(/[-_]/g, "x").slice(0, length);

function stretchOf(text: string, length: number): string {
  const long = text.length > length ? text : text.repeat(Math.ceil(length / text.length) + 1);
  const start = randomInt(long.length - length);
  return long.slice(start, start + length);
}

function linesUpTo(length: number, line: () => string): string {
  let text = "";
  while (text.length < length) text += `${line()}\n`;
  return text.slice(0, length);
}

/** Each gives a tool's result of about `length` bytes. */
export const CONTENTS = {
  "source code": (length) => stretchOf(TYPESCRIPT, length),
  logs: (length) =>
    linesUpTo(length, () => {
      const request = `${pick(["GET", "POST"])} https://api.example.com/v1/${pick(["users", "orders", "auth/session"])}/${randomInt(1e6)}`;
      return `${new Date().toISOString()} ${pick(["INFO", "WARN"])} request=${randomUUID()} ${request} status=200 took=${randomInt(900)}ms`;
    }),
  "minified JSON": (length) => stretchOf(LOCK_FILE, length),
  base64: (length) => randomBytes(length).toString("base64").slice(0, length),
  "full of secrets": (length) =>
    linesUpTo(length, () =>
      pick([`DB_PASSWORD=${word(16)}`, `found ghp_${word(36)}`, `postgres://app:${word(14)}@db.example.com/shop`]),
    ),
  "many short strings": (length) =>
    Array.from({ length: Math.ceil(length / 24) }, () => `src/${word(6)}/${word(7)}.ts`),
} satisfies Record<string, (length: number) => Json>;

export type Content = keyof typeof CONTENTS;

export function ordinaryCommand(): string {
  const name = word(7).toLowerCase();
  return pick([
    `npm test -- src/${name}.test.ts 2>&1 | tail -40`,
    `git diff --stat && git commit -am "Fix the ${name} cache"`,
    `grep -rn "${name}" src --include='*.ts' | head -20`,
    `cd packages/${name} && npx tsc --noEmit`,
    `python3 -m pytest tests/test_${name}.py -x -q`,
    `ls -la src/${name} && wc -l src/${name}/*.ts`,
  ]);
}

export function hookPayload(name: string, sessionId: string, rest: JsonObject = {}): JsonObject {
  return {
    session_id: sessionId,
    transcript_path: `/home/dev/.claude/projects/-home-dev-project/${sessionId}.jsonl`,
    cwd: "/home/dev/project",
    permission_mode: "default",
    hook_event_name: name,
    ...rest,
  };
}

export const newCallId = (): string => `toolu_01${word(22)}`;

/** The hook's stdin for one shell call, each of about `bytes`: before it runs, and after it has printed `content`. */
export function hookEvents(
  sessionId: string,
  cwd: string,
  bytes: number,
  content: Content = "source code",
): Record<"start" | "ending", Buffer> {
  const call = {
    cwd,
    tool_name: "Bash",
    tool_use_id: newCallId(),
    tool_input: { command: ordinaryCommand(), description: CONTENTS["source code"](300) },
  };
  const eventOf = (name: string, rest: JsonObject): Buffer =>
    Buffer.from(JSON.stringify(hookPayload(name, sessionId, { ...call, ...rest })));
  const start = eventOf("PreToolUse", {});
  const stdout = CONTENTS[content](Math.max(bytes - start.length, 1));
  return { start, ending: eventOf("PostToolUse", { tool_response: { stdout, stderr: "" } }) };
}
