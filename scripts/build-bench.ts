// The benchmark is built apart from the package, so that the processes which it times run with no loader.
import { build } from "esbuild";
import { builtFile, PACKAGE_ROOT } from "../common/package.ts";

await build({
  absWorkingDir: PACKAGE_ROOT,
  entryPoints: ["bench/*.ts", "bench/suites/*.ts"],
  outdir: builtFile("bench"),
  packages: "external",
  bundle: true,
  splitting: true,
  platform: "node",
  format: "esm",
  logLevel: "warning",
});
