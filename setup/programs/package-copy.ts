import {
  chmodSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
} from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, join } from "node:path";
import { PACKAGE_ROOT } from "../../common/package.ts";

interface Manifest {
  dependencies?: Record<string, string>;
  optionalDependencies?: Record<string, string>;
  peerDependencies?: Record<string, string>;
}

/** What only compiling a dependency, or reading its source, has a use for. */
const BUILD_PACKAGES = new Set(["node-gyp", "prebuild-install", "node-addon-api", "tar", "@types/node"]);
const BUILD_FILES = /^(node_modules|obj|obj\.target|\.deps)$|\.(map|[cm]?ts|md|[acho]|cc|hh|gz|bare|tsbuildinfo)$/;
/** The copy makes its own. A draft of one may vanish while the folder is read. */
const CODE_CACHE = /\.cache(\.\w+\.tmp)?$/;

function isNeeded(folder: string, name: string): boolean {
  return basename(folder) === "prebuilds"
    ? name.startsWith(`${process.platform}-${process.arch}`)
    : !BUILD_FILES.test(name) && !CODE_CACHE.test(name);
}

function makeFolder(folder: string): void {
  if (!existsSync(dirname(folder))) makeFolder(dirname(folder));
  mkdirSync(folder);
  chmodSync(folder, 0o755);
}

/** Modes are set anew, and links left out, so that nothing in the copy can be changed by way of the original. */
function copyFiles(from: string, to: string, only?: string[]): void {
  makeFolder(to);
  for (const entry of readdirSync(from, { withFileTypes: true })) {
    if (!(only?.includes(entry.name) ?? isNeeded(from, entry.name))) continue;
    const [source, copy] = [join(from, entry.name), join(to, entry.name)];
    if (entry.isDirectory()) copyFiles(source, copy);
    else if (entry.isFile()) {
      copyFileSync(source, copy);
      chmodSync(copy, 0o755);
    }
  }
}

/** The real folder of each installed dependency of the package in `folder`, by name. */
function dependenciesOf(folder: string): [name: string, folder: string][] {
  const path = join(folder, "package.json");
  const manifest: Manifest = JSON.parse(readFileSync(path, "utf8"));
  const names = Object.keys({
    ...manifest.dependencies,
    ...manifest.optionalDependencies,
    ...manifest.peerDependencies,
  });
  const places = createRequire(path).resolve.paths("a-package") ?? [];
  return names.flatMap((name) => {
    const found = places.map((place) => join(place, name)).find((candidate) => existsSync(candidate));
    return found === undefined || BUILD_PACKAGES.has(name) ? [] : [[name, realpathSync(found)]];
  });
}

/** Each dependency goes to the top, unless another version has its name there. */
function copyDependencies(root: string): void {
  const queue = [{ from: PACKAGE_ROOT, to: root, nested: new Map<string, string>() }];
  const atTop = new Map<string, string>();
  for (const { from, to, nested: inherited } of queue) {
    const nested = new Map(inherited);
    for (const [name, folder] of dependenciesOf(from)) {
      const visible = nested.get(name) ?? atTop.get(name);
      if (visible === folder) continue;
      const isTop = visible === undefined;
      (isTop ? atTop : nested).set(name, folder);
      const copy = join(isTop ? root : to, "node_modules", name);
      copyFiles(folder, copy);
      queue.push({ from: folder, to: copy, nested: isTop ? new Map() : nested });
    }
  }
}

/** Puts this package, with all that it needs to run, in `target`, in place of what is there. */
export function copyPackage(target: string): void {
  if (existsSync(target) && realpathSync(target) === PACKAGE_ROOT) return;
  const draft = `${target}.new`;
  rmSync(draft, { recursive: true, force: true });
  copyFiles(PACKAGE_ROOT, draft, ["package.json", "dist"]);
  copyDependencies(draft);
  rmSync(target, { recursive: true, force: true });
  renameSync(draft, target);
}
