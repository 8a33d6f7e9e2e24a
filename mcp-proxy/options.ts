import { parseArgs } from "node:util";
import { boundedName } from "../emitter-sdk/mcp-report.ts";

export interface ProxyOptions {
  name: string;
  requireReceipt: boolean;
  /** Start the daemon when none answers. */
  start: boolean;
  command: [string, ...string[]];
}

/** Words of a command line that say how a server is run, not which one it is. */
const RUNNER =
  /^(.*\/)?(env|(ba|z)?sh|node|np[mx]|pnp[mx]|yarn|bunx?|deno|tsx|uvx?|pipx|python[\d.]*|docker|run|exec|dlx)$/;
const PACKAGE_OR_PATH = /^[\w@./][\w@./ '-]*$/;
const ANY_PACKAGES_PART = /^(\.*|index|main|dist|build|src|bin|lib)$/;

/** `npx -y @scope/server-git@2` is `server-git`, and `node notes/dist/index.js` is `notes`. */
function nameFrom(command: string[]): string {
  const word = command.find((candidate) => PACKAGE_OR_PATH.test(candidate) && !RUNNER.test(candidate)) ?? "";
  const parts = word.replace(/(?<=\w)@[^/]*$|\.\w{1,3}$/, "").split("/");
  return parts.findLast((part) => !ANY_PACKAGES_PART.test(part)) ?? "server";
}

export function proxyOptions(command: ProxyOptions["command"], given: Partial<ProxyOptions>): ProxyOptions {
  const { name = nameFrom(command), requireReceipt = false, start = false } = given;
  return { name: boundedName(name), requireReceipt, start, command };
}

/** `undefined` for anything but a plain, right use. The full command line parser then says what is wrong. */
export function parseProxyOptions(words: string[]): ProxyOptions | undefined {
  const divider = words.indexOf("--");
  const [program, ...rest] = words.slice(divider + 1);
  if (divider < 0 || !program) return undefined;
  try {
    const { values } = parseArgs({
      args: words.slice(0, divider),
      options: {
        name: { type: "string", multiple: true },
        "require-receipt": { type: "boolean" },
        start: { type: "boolean" },
      },
    });
    const [name, second] = values.name ?? [];
    if (second !== undefined || name?.trim() === "") return undefined;
    return proxyOptions([program, ...rest], { name, requireReceipt: values["require-receipt"], start: values.start });
  } catch {
    return undefined;
  }
}
