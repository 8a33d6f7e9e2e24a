import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { InputError } from "../../common/errors.ts";
import { readBytesIfPresent } from "../../common/files.ts";
import { NATIVE_HOOK, PACKAGE_ROOT } from "../../common/package.ts";
import { updateFile } from "../../common/replace-file.ts";
import { prepareHome } from "../../daemon/lifecycle/home.ts";
import { isSystemHome, type Paths } from "../../emitter-sdk/paths.ts";
import { say } from "../say.ts";
import { launcherScript, type Runtime, VERSION_FOLDER } from "./launcher.ts";
import { copyPackage } from "./package-copy.ts";

/** The compiled hook, unless the package has none that runs on this machine. */
export function nativeHook(): Buffer | undefined {
  return spawnSync(NATIVE_HOOK, ["--help"]).status === 0 ? readFileSync(NATIVE_HOOK) : undefined;
}

/** A cleared npx cache, a project's `rm -rf node_modules` and an upgrade of a versioned Node each take a package along. */
function mayVanish(folder: string): boolean {
  if (basename(dirname(folder)) !== "node_modules") return false;
  const isGlobal = basename(dirname(dirname(folder))) === "lib";
  return !isGlobal || VERSION_FOLDER.test(folder);
}

/** The installed package comes first, so that an upgrade counts. One that may vanish gets a spare in the home. */
export function prepareRuntime(paths: Paths): Runtime {
  const spare = join(paths.bin, "package");
  if (mayVanish(PACKAGE_ROOT)) copyPackage(spare);
  return { node: process.execPath, anyNode: true, packages: [PACKAGE_ROOT, spare] };
}

/** Puts the hook and the launcher in the home, where no upgrade moves them. Returns whether the hook is native. */
export async function installPrograms(paths: Paths, runtime: Runtime, mode = 0o700): Promise<boolean> {
  const native = nativeHook();
  mkdirSync(paths.bin, { recursive: true, mode });
  await updateFile(paths.launcher, launcherScript(runtime, "dist/cli/main.js", paths), mode);
  await updateFile(paths.hook, native ?? launcherScript(runtime, "dist/hook/main.js", paths), mode);
  return native !== undefined;
}

/** Whether the home's hook is not the one that this package would install, and may not know its arguments. */
export function hasOtherHook(paths: Paths): boolean {
  const [shipped, installed] = [nativeHook(), readBytesIfPresent(paths.hook)];
  return !installed || (shipped !== undefined && !shipped.equals(installed));
}

/** Makes the home, with its programs. Those of a system home are root's to install. */
export async function installHome(paths: Paths): Promise<void> {
  if (isSystemHome(paths)) {
    if (!hasOtherHook(paths)) return;
    throw new InputError(`${paths.hook} is not this version's hook. Run \`sudo receipts setup --system\` first.`);
  }
  prepareHome(paths);
  if (await installPrograms(paths, prepareRuntime(paths))) return;
  const platform = `${process.platform}-${process.arch}`;
  await say(`This package has no native hook for ${platform}. The hook runs on Node, which starts more slowly.`);
}
