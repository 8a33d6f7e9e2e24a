// Bundles each script that is run by its path. A package in `dependencies` is loaded from node_modules; any other is
// built in, so that users install only what they load.
import { chmodSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { type BuildOptions, build, type Plugin } from "esbuild";
import { builtFile, CLI_PATH, NODE_HOOK, PACKAGE_ROOT } from "../common/package.ts";
import { bundleAdapters } from "./bundle-adapters.ts";
import { keepLibrariesApart, LIBRARIES } from "./large-libraries.ts";

const PROGRAMS = [
  "cli/main.ts",
  "hook/main.ts",
  "emitter-sdk/index.ts",
  "emitter-sdk/connection.ts",
  "daemon/worker.ts",
  "store/audit/block-checker.ts",
  "store/audit/signature-worker.ts",
  "mcp-proxy/write-killed-gap.ts",
  "dashboard/checker.ts",
  "features/changes/recorder/main.ts",
  "features/search/worker.ts",
];

/** The CommonJS libraries in the bundle call it. */
const REQUIRE =
  'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);';

const FILE_URL = '"use strict"; const fileUrl = require("node:url").pathToFileURL(__filename).href;';

const { dependencies } = JSON.parse(readFileSync(join(PACKAGE_ROOT, "package.json"), "utf8"));

export const BUNDLE_OPTIONS = {
  absWorkingDir: PACKAGE_ROOT,
  outbase: ".",
  chunkNames: "chunks/[name]-[hash]",
  external: Object.keys(dependencies),
  plugins: [bundleAdapters],
  banner: { js: REQUIRE },
  bundle: true,
  splitting: true,
  platform: "node",
  mainFields: ["module", "main"],
  format: "esm",
  target: "node20",
  logLevel: "warning",
} satisfies BuildOptions;

/** In one file each, and as CommonJS, since Node 20 can use compiled code again only for that. */
export async function buildBundles(outdir = builtFile("bundles"), plugins: Plugin[] = []): Promise<string[]> {
  const { metafile } = await build({
    ...BUNDLE_OPTIONS,
    entryPoints: { commands: "cli/run.ts", daemon: "cli/run-daemon.ts", ...LIBRARIES },
    outdir,
    outExtension: { ".js": ".cjs" },
    format: "cjs",
    splitting: false,
    minifyWhitespace: true,
    lineLimit: 120,
    supported: { "dynamic-import": false },
    banner: { js: FILE_URL },
    define: { "import.meta.url": "fileUrl", "import.meta.resolve": "require.resolve" },
    alias: { "string-width": "./scripts/string-width.ts" },
    plugins: [...plugins, ...BUNDLE_OPTIONS.plugins, keepLibrariesApart],
    metafile: true,
  });
  return Object.keys(metafile.inputs);
}

export async function buildPrograms(): Promise<string[]> {
  for (const stale of ["bundles", "chunks", "cli"]) rmSync(builtFile(stale), { recursive: true, force: true });
  const [{ metafile }, bundled] = await Promise.all([
    build({ ...BUNDLE_OPTIONS, entryPoints: PROGRAMS, outdir: builtFile(""), metafile: true }),
    buildBundles(),
  ]);
  for (const script of [CLI_PATH, NODE_HOOK]) chmodSync(script, 0o755);
  return [...Object.keys(metafile.inputs), ...bundled];
}
