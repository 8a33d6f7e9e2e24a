import { expandHome, HOME_FOLDER, resolvePath } from "../../daemon/policy/places.ts";
import type { Invocation } from "../../daemon/policy/shell/invocation.ts";
import { folderOf, type RecordedCall, readingsOf } from "./invocations.ts";

/** Their arguments are only text. */
const PRINTERS = new Set(["echo", "printf"]);

function pathsOfProgram({ program, args, cwd, reads, writes, script, code }: Invocation): string[] {
  const words = PRINTERS.has(program) ? [] : args.map((word) => word.replace(/^(?:-[^=]*|\w+)=|^-.*/s, ""));
  // A file can be part of a word, as in `HEAD:a.js`, `a.py::test` and `@body.json`, or be quoted in a script.
  const parts = words.filter((word) => !word.includes("://")).flatMap((word) => [word, ...word.split(/[:@]/)]);
  const quoted = code?.isShell === false ? (code.text.match(/(?<=["'`])[^\s"'`]+(?=["'`])/g) ?? []) : [];
  const folder = program === "git" && args[0] === "-C" ? resolvePath(cwd, args[1] ?? ".") : cwd;
  const named = [...new Set([...parts, ...quoted])].filter(Boolean).map((word) => resolvePath(folder, word));
  return [...named, ...reads, ...writes.map(({ path }) => path), ...(script === undefined ? [] : [script])];
}

/**
 * The whole paths that a call names: the files of its tool, and every argument of its commands that may be one.
 * Those of a look are the files that it found changed. */
export function pathsNamedBy(call: RecordedCall): string[] {
  const folder = folderOf(call);
  const home = HOME_FOLDER.exec(folder)?.[0] ?? "$HOME";
  const ofTools = (call.actions ?? []).flatMap((action) => ("path" in action && action.path) || []);
  const ofCommands = readingsOf(call).flatMap(({ invocations }) => invocations.flatMap(pathsOfProgram));
  const ofLook = call.found?.changes.flatMap(({ path, from = path }) => [path, from]) ?? [];
  return [
    ...ofLook.map((path) => `${call.found?.root}/${path}`),
    ...ofTools.map((path) => resolvePath(folder, expandHome(path, home))),
    ...ofCommands,
  ];
}
