// Few users need these, so each scope of packages is a file of its own, which is read on first use.
import type { Plugin } from "esbuild";

const SCOPES = ["nats-io", "opentelemetry"];

/** Entry points, by the names of their bundles. */
export const LIBRARIES = Object.fromEntries(SCOPES.map((scope) => [scope, `scripts/libraries/${scope}.ts`]));

export const keepLibrariesApart: Plugin = {
  name: "libraries",
  setup(build) {
    for (const scope of SCOPES) {
      build.onResolve({ filter: new RegExp(`^@${scope}/`) }, ({ importer }) =>
        /\/(node_modules|scripts\/libraries)\//.test(importer) ? undefined : { path: `./${scope}.cjs`, external: true },
      );
    }
  },
};
