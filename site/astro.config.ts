import { fileURLToPath } from "node:url";
import starlight from "@astrojs/starlight";
import { defineConfig, passthroughImageService } from "astro/config";
import { sidebar } from "./sidebar.ts";

/** `receipt/` reaches its platform through one module, which has a twin for browsers. */
const primitives = {
  find: /^\.\/primitives\.ts$/,
  replacement: fileURLToPath(new URL("./src/verifier/primitives.ts", import.meta.url)),
};

export default defineConfig({
  integrations: [
    starlight({
      title: "tool-receipts",
      description: "Signed, hash-linked receipts for every tool call that a coding agent makes",
      sidebar,
      customCss: ["./src/theme.css"],
    }),
  ],
  image: { service: passthroughImageService() },
  vite: {
    // The verifier takes code from the folders beside this one, which need no install of their own for it.
    resolve: { alias: [primitives], dedupe: ["preact", "unbash"] },
    server: { fs: { allow: [".."] } },
  },
});
