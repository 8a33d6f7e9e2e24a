// Bundles each script that is run by its path. A package in `dependencies` is loaded from node_modules; any other is
// built in, so that users install only what they load.
import { chmodSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { type BuildOptions, build } from "esbuild";
import { builtFile, CLI_PATH, NODE_HOOK, PACKAGE_ROOT } from "../common/package.ts";
import { bundleAdapters } from "./bundle-adapters.ts";
import { trimZod } from "./trim-zod.ts";

const PROGRAMS = [
  "cli/main.ts",
  "hook/main.ts",
  "emitter-sdk/index.ts",
  "emitter-sdk/connection.ts",
  "daemon/worker.ts",
  "store/audit/signature-worker.ts",
  "mcp-proxy/write-killed-gap.ts",
  "dashboard/checker.ts",
  "features/changes/recorder/main.ts",
];

/** The CommonJS libraries in the bundle call it. */
const REQUIRE =
  'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);';

const { dependencies } = JSON.parse(readFileSync(join(PACKAGE_ROOT, "package.json"), "utf8"));

export const BUNDLE_OPTIONS = {
  absWorkingDir: PACKAGE_ROOT,
  outbase: ".",
  chunkNames: "chunks/[name]-[hash]",
  external: Object.keys(dependencies),
  plugins: [bundleAdapters, trimZod],
  banner: { js: REQUIRE },
  bundle: true,
  splitting: true,
  platform: "node",
  mainFields: ["module", "main"],
  format: "esm",
  target: "node20",
  logLevel: "warning",
} satisfies BuildOptions;

export async function buildPrograms(): Promise<string[]> {
  const commands = readdirSync(join(PACKAGE_ROOT, "cli/commands")).filter((name) => /^[a-z]+\.ts$/.test(name));
  for (const stale of ["chunks", "cli"]) rmSync(builtFile(stale), { recursive: true, force: true });
  const { metafile } = await build({
    ...BUNDLE_OPTIONS,
    entryPoints: [...PROGRAMS, ...commands.map((name) => `cli/commands/${name}`)],
    outdir: builtFile(""),
    alias: { "string-width": "./scripts/string-width.ts" },
    metafile: true,
  });
  for (const script of [CLI_PATH, NODE_HOOK]) chmodSync(script, 0o755);
  return Object.keys(metafile.inputs);
}
