// `receipts verify` in the test's own process, for tests that run it so often that starting Node would be most of their time.
import yargs from "yargs";
import command from "../cli/commands/verify.ts";
import type { Home } from "./home.ts";

/** Gives what `home.verify` gives, but throws where that exits 2. Paths must be absolute, and calls must not overlap. */
export async function verifyInProcess(home: Home, ...args: string[]) {
  const { env, stdout } = process;
  const write = stdout.write.bind(stdout);
  let printed = "";
  process.env = { ...env, ...home.env };
  // tap writes to the same stream.
  stdout.write = (text: any, ...more: any[]) =>
    `${text}`.startsWith("{") ? Boolean((printed += text)) : write(text, ...more);
  try {
    await yargs(["verify", "--json", ...args])
      .command(command)
      .fail(false)
      .parseAsync();
    return { code: process.exitCode ?? 0, ...JSON.parse(printed) };
  } finally {
    Object.assign(process, { env, exitCode: undefined });
    stdout.write = write;
  }
}
