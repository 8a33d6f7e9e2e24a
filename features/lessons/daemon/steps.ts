// What a recorded call did to the project, as far as its kept details and the workspace recorder tell.

import { kindOfCheck } from "../../../daemon/checks/kinds.ts";
import { isWithin, resolvePath } from "../../../daemon/policy/places.ts";
import { Arguments } from "../../../daemon/policy/shell/arguments.ts";
import type { Invocation } from "../../../daemon/policy/shell/invocation.ts";
import { readCommand } from "../../../daemon/policy/shell/walk.ts";
import { byName, wordSet } from "../../../daemon/policy/text.ts";
import { isNamedIn, wasCut } from "../../../daemon/prepare/keep.ts";
import type { ActionKind } from "../../../receipt/types.ts";
import type { Call } from "../../../store/views/fold.ts";
import type { Look } from "../../sessions/index.ts";
import type { ReadOnly } from "../protocol.ts";

export interface Step {
  call: Call;
  /** Of a shell call whose details are there. */
  command?: string;
  /** The first program of the command that does more than look, or else its first. */
  program: string;
  /** It is not read-only, so that the verifier has something to check. */
  changes: boolean;
  /** It may have put content in a file. Running a build or the tests does not count. */
  writes: boolean;
  /** Absolute paths, where they are known. */
  written: string[];
  deleted: string[];
  /** It only tests or lints, and so has repaired nothing. */
  onlyChecks?: boolean;
  /** The receipts of the looks that found what it wrote. */
  looks?: number[];
}

/** An empty `written` means that it writes files which its arguments don't name. */
type Effect = { written?: string[]; deleted?: string[] };

const CHANGING_KINDS: readonly ActionKind[] = ["shell", "write", "mcp"];
const SOME_FILES: Effect = { written: [] };

const operandsOf = (args: string[]): string[] => new Arguments(args).operands;
const moving = (args: string[]): Effect => ({ written: operandsOf(args).slice(-1) });

function editing(args: string[]): Effect {
  const options = new Arguments(args, wordSet("-e -f --expression"));
  if (!options.has("-i", "--in-place")) return {};
  return { written: options.operands.filter(Boolean).slice(options.has("-e", "-f", "--expression") ? 0 : 1) };
}

function git(args: string[]): Effect {
  const [verb = "", ...paths] = new Arguments(args, wordSet("-C -c")).operands;
  if (verb === "rm") return args.includes("--cached") ? {} : { deleted: paths };
  return /^(?:apply|am|clone|pull|merge|cherry-pick|checkout|switch|submodule|config)$/.test(verb) ? SOME_FILES : {};
}

const EFFECTS = byName<(args: string[]) => Effect>({
  "rm unlink rimraf trash shred": (args) => ({ deleted: operandsOf(args) }),
  "cp mv install ln": moving,
  "sed perl": editing,
  find: (args) => (args.includes("-delete") ? { deleted: [] } : {}),
  git,
  "patch tar unzip dd rsync scp wget": () => SOME_FILES,
  curl: (args) => (new Arguments(args).has("-o", "-O", "--output", "--remote-name") ? SOME_FILES : {}),
  "npm pnpm yarn bun pip pip3 uv poetry cargo go dotnet gem composer": (args) =>
    operandsOf(args)
      .slice(0, -1)
      .some((word) => /^(?:i|install|add|get|require|set)$/.test(word))
      ? SOME_FILES
      : {},
});

function effectOf({ program, args, cwd, writes, code }: Invocation): Effect {
  const { written, deleted } =
    code?.isShell === false ? { ...SOME_FILES, ...EFFECTS.get(program)?.(args) } : (EFFECTS.get(program)?.(args) ?? {});
  const resolved = (paths: string[] | undefined): string[] | undefined => paths?.map((path) => resolvePath(cwd, path));
  const redirected = writes.map(({ path }) => path).filter((path) => !path.startsWith("/dev/"));
  return {
    written: redirected.length > 0 ? [...redirected, ...(resolved(written) ?? [])] : resolved(written),
    deleted: resolved(deleted),
  };
}

function isReadOnly({ program, args, line, code }: Invocation, prefixes: string[]): boolean {
  // What an inner shell runs is among the invocations itself.
  if (code?.isShell && code.from.length === 0) return true;
  return [line, [program, ...args].join(" ")].some((text) =>
    prefixes.some((prefix) => `${text} `.startsWith(`${prefix} `)),
  );
}

/** With one of these a check repairs what it finds. */
const REPAIRING = /^(?:-u|--(?:fix|write|apply|update|snapshot-update|auto-?correct)\S*)$/;

function isTestOrLint({ program, args }: Invocation): boolean {
  const kind = kindOfCheck(program, args);
  return (kind === "test" || kind === "lint") && !args.some((word) => REPAIRING.test(word));
}

function shellStep(call: Call, command: string, prefixes: string[]): Step {
  const { invocations, problem } = readCommand(command, call.cwd ?? "$PWD");
  const effects = invocations.map(effectOf);
  const acting = invocations.filter((invocation) => !isReadOnly(invocation, prefixes));
  const writes = problem !== undefined || wasCut(command) || effects.some(({ written }) => written);
  return {
    call,
    command,
    program: (acting[0] ?? invocations.find(({ program }) => program !== "cd"))?.program ?? "",
    changes: writes || acting.length > 0 || effects.some(({ deleted }) => deleted),
    writes,
    onlyChecks: !writes && acting.length > 0 && acting.every(isTestOrLint),
    written: effects.flatMap(({ written = [] }) => written),
    deleted: effects.flatMap(({ deleted = [] }) => deleted),
  };
}

/** What can't be known counts as a write. */
export function stepOf(call: Call, readOnly: ReadOnly): Step {
  const { tool_name: tool = "", cause, status, cwd = "$PWD" } = call;
  const nothing: Step = { call, program: "", changes: false, writes: false, written: [], deleted: [] };
  if (cause === "denied" || cause === "invalid" || isNamedIn(readOnly.tools, tool)) return nothing;
  if (!call.kinds?.some((kind) => CHANGING_KINDS.includes(kind))) return nothing;
  const [first] = call.actions ?? [];
  if (first?.kind === "shell" && first.command !== undefined && !first.language)
    return shellStep(call, first.command, readOnly.commands);
  if (call.kinds?.includes("write") && status === "failure" && !cause) return nothing;
  const pathsOf = (isDeleted: boolean): string[] =>
    (call.actions ?? []).flatMap((action) =>
      action.kind === "write" && (action.effect === "delete") === isDeleted ? resolvePath(cwd, action.path) : [],
    );
  return { ...nothing, changes: true, writes: true, written: pathsOf(false), deleted: pathsOf(true) };
}

/** Where the recorder has looked, what it found takes the place of what a command's words suggest. */
export function withChangesFound(steps: Step[], looks: Look[]): Step[] {
  const roots = [...new Set(looks.flatMap(({ found }) => found?.root ?? []))];
  const isUnwatched = (path: string): boolean => !roots.some((root) => isWithin(path, root));
  const byCall = new Map<number, Step>(
    steps.map((step) => {
      // An editing tool's word also covers the files that git ignores.
      const written = step.written.filter((path) => step.command === undefined || isUnwatched(path));
      return [step.call.sequence, { ...step, written, looks: [] }];
    }),
  );
  for (const { sequence, calls, found } of looks) {
    const paths = found?.changes.flatMap(({ path, restored }) => (restored ? [] : `${found.root}/${path}`)) ?? [];
    for (const step of paths.length > 0 ? calls.flatMap((call) => byCall.get(call) ?? []) : []) {
      step.written.push(...paths);
      step.looks?.push(sequence);
    }
  }
  return [...byCall.values()];
}
