// An agent with no command hooks has a hosts/ID/plugin.ts, which setup copies to it. So it must be one file.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { builtFile, PACKAGE_ROOT } from "../common/package.ts";
import { AGENTS } from "../hosts/agents.ts";

/** Returns the files that went into the plugins. */
export async function buildPlugins(): Promise<string[]> {
  const plugins = AGENTS.map(({ id }) => `hosts/${id}/plugin.ts`);
  const { metafile } = await build({
    absWorkingDir: PACKAGE_ROOT,
    entryPoints: plugins.filter((path) => existsSync(join(PACKAGE_ROOT, path))),
    outdir: builtFile(""),
    outbase: ".",
    bundle: true,
    platform: "node",
    format: "esm",
    metafile: true,
    logLevel: "warning",
  });
  return Object.keys(metafile.inputs);
}
