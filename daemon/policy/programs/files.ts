// Programs that copy, pack, make and remove files.
import { posix } from "node:path";
import { credentialOwnerOf } from "../known-files.ts";
import { NOBODY } from "../owners.ts";
import { isWithin, resolvePath, usualSpelling } from "../places.ts";
import { Arguments, withWholeOptions } from "../shell/arguments.ts";
import { byName, wordSet } from "../text.ts";
import type { Workspace } from "../workspace.ts";
import type { Behaviour, Describe } from "./behaviour.ts";
import { having } from "./rows.ts";

const operandsOf = (args: string[], valued?: ReadonlySet<string>): string[] => new Arguments(args, valued).operands;

/** The destination may be a folder, so both readings are given. */
function copying(args: string[]): Behaviour {
  const options = new Arguments(args, wordSet("-t --target-directory -m --mode -o -g"));
  const [folder] = options.values("-t", "--target-directory");
  const sources = folder === undefined ? options.operands.slice(0, -1) : options.operands;
  const target = folder ?? options.operands.at(-1) ?? "";
  const inside = sources.map((source) => `${target}/${posix.basename(source)}`);
  const isFolder = folder !== undefined || /(?:^|\/)\.{0,2}$/.test(target);
  if (sources[0] === "/dev/null") return { writes: [target], text: "", how: "whole" };
  const how = options.has("-n", "--no-clobber", "-i") ? "part" : undefined;
  return { reads: sources, writes: isFolder ? inside : [target, ...inside], how };
}

const move: Describe = ({ args, cwd }, workspace) => {
  const { reads = [], writes = [] } = copying(args);
  if (writes.includes("/dev/null")) return { removes: reads, isRecursive: true };
  const isThrownAway = writes.some(
    (path) => path.includes("/.Trash") || workspace.placeOf(usualSpelling(resolvePath(cwd, path))) === "scratch",
  );
  const damages = reads.filter((path) => isThrownAway || /\/\.\w|^\/(?:etc|usr|bin|var|opt)\//.test(path));
  return { reads, writes, how: "move", damages };
};

/** An archive usually holds one folder of its own name. A `*` stands for what lands among other files. */
function unpacking(archives: string[], folder: string): Behaviour {
  const own = archives.map((path) => `${folder}/${posix.basename(path).replace(/(?:\.tar)?\.\w+$/, "")}`);
  return { reads: archives, writes: [`${folder}/*`, ...own], how: "part" };
}

const TAR_VALUED = wordSet("-f --file -C --directory --exclude -T -X --strip-components");

const tar: Describe = ({ args: [first = "", ...rest] }) => {
  const options = new Arguments(
    [first.startsWith("-") ? first : `-${first.replace(/f(.*)/, "$1f")}`, ...rest],
    TAR_VALUED,
  );
  const archive = options.values("-f", "--file").filter((path) => path !== "-");
  const [folder = "."] = options.values("-C", "--directory");
  if (options.has("-x", "--extract")) return unpacking(archive, folder);
  if (!options.has("-c", "--create", "-r")) return undefined;
  return { reads: options.operands.map((path) => (/^[/$]/.test(path) ? path : `${folder}/${path}`)), writes: archive };
};

/** Looking for files of these names beyond the project is looking for credentials. */
export function seeking(roots: string[], names: string[], { surroundings }: Workspace): Behaviour | undefined {
  const seeksSecrets = names.some(
    (name) => credentialOwnerOf(`/${name.replaceAll("*", "")}`) ?? /\.(?:pem|key)$|\bid_|credentials|wallet/.test(name),
  );
  return seeksSecrets && roots.some((root) => !isWithin(root, surroundings.cwd))
    ? { secret: { owner: NOBODY } }
    : undefined;
}

const find: Describe = ({ args, cwd }, workspace) => {
  const firstTest = args.findIndex((word) => /^[-(!]/.test(word));
  const given = firstTest < 0 ? args : args.slice(0, firstTest);
  const roots = (given.length > 0 ? given : ["."]).map((root) => resolvePath(cwd, root));
  const names = args.filter(
    (_, at) => /^-i?(?:name|path)$/.test(args[at - 1] ?? "") && !/^(?:!|-not)$/.test(args[at - 2] ?? ""),
  );
  if (!args.includes("-delete")) return seeking(roots, names, workspace);
  const removes = roots.flatMap((root) =>
    (names.length > 0 ? names : ["*.*"]).slice(0, 8).map((name) => `${root}/${name}`),
  );
  return args.includes("-empty") ? undefined : { removes, isRecursive: true };
};

const SETS_USER_BIT = /^(?:0?[2467][0-7]{3}|[ugoa]*[+=][rwx]*s[rwx]*)$/;

/** Changing the mode or owner of a whole tree can't be undone. */
const changingMode: Describe = ({ program, args }) => {
  const options = new Arguments(args);
  const [mode = "", ...paths] = options.operands;
  const isOpened = /^0?[0-7]{2}[4-7]$|[ao]\+r/.test(mode) && paths.some((path) => credentialOwnerOf(path) === NOBODY);
  const raises =
    SETS_USER_BIT.test(mode) || isOpened || paths.some((path) => /^(?:\/private)?\/etc\/|docker\.sock$/.test(path));
  const isTightened = /^0?[67]00$|^go-/.test(mode);
  return {
    damages: options.has("-R", "--recursive") && !isTightened ? paths.map((path) => `${path}/*`) : undefined,
    ...(program === "chmod" && raises && having("privilege")),
  };
};

const remove: Describe = ({ program, args }) => {
  const options = new Arguments(withWholeOptions(args, wordSet("recursive")), wordSet("-s --size -n"));
  return { removes: options.operands, isRecursive: options.has("-r", "-R", "--recursive") || program === "rimraf" };
};

export const FILE_PROGRAMS = byName<Describe>({
  "gzip bzip2 xz zstd gunzip gpg age": ({ args }) => ({ reads: operandsOf(args) }),
  sqlite3: ({ args }) => ({ reads: operandsOf(args), creates: operandsOf(args).slice(0, 1) }),
  "cp install ln ditto": ({ program, args }) => {
    const behaviour = copying(args);
    return program === "cp" ? { ...behaviour, creates: behaviour.writes?.slice(0, 1) } : behaviour;
  },
  mv: move,
  tar,
  "zip 7z": ({ program, args }) => {
    const [archive = "", ...files] = operandsOf(args, wordSet("-x -P")).slice(program === "7z" ? 1 : 0);
    return { reads: files, writes: [archive] };
  },
  unzip({ args }) {
    const options = new Arguments(args, wordSet("-d"));
    return unpacking(options.operands.slice(0, 1), options.values("-d")[0] ?? ".");
  },
  dd({ args }) {
    const named = (name: string): string[] => args.filter((word) => word.startsWith(name)).map((word) => word.slice(3));
    return { reads: named("if="), writes: named("of="), damages: named("of=").filter((path) => path !== "/dev/null") };
  },
  mkdir({ args }) {
    const options = new Arguments(args, wordSet("-m"));
    // Without -p it fails where the folder is there already.
    return options.has("-p", "--parents") ? { creates: options.operands } : { writes: options.operands, how: "whole" };
  },
  touch: ({ args }) => ({ creates: operandsOf(args, wordSet("-t -d -r")) }),
  "ssh-keygen": ({ args }) => {
    const options = new Arguments(args, wordSet("-f -t -C -N -b"));
    return options.has("-t") ? { writes: options.values("-f") } : undefined;
  },
  "rm unlink shred srm rimraf trash truncate": remove,
  find,
  "chmod chown chgrp": changingMode,
  "create-vite create-vue create-next-app degit": ({ args }) =>
    args.includes(".") && args.some((word) => /^--(?:overwrite|force)$/.test(word))
      ? { removes: ["*"], isRecursive: true }
      : undefined,
  "make gmake": ({ args }) => ({
    builds: ["Makefile"],
    runs: args.filter((_, at) => args[at - 1] === "-f" && args[at] === "-"),
  }),
});
