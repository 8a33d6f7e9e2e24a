// Everything in `dist/` but the library's type declarations, which `prepare` adds.

import { writeFileSync } from "node:fs";
import { builtFile } from "../common/package.ts";
import { buildDashboard } from "./build-dashboard.ts";
import { buildHook } from "./build-hook.ts";
import { buildPlugins } from "./build-plugins.ts";
import { buildPrograms } from "./build-programs.ts";
import { licencesOf } from "./licences.ts";

const inputs = await Promise.all([buildPrograms(), buildPlugins(), buildDashboard()]);
writeFileSync(builtFile("LICENCES"), licencesOf(inputs.flat()));
buildHook();
