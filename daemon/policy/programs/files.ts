// Programs that read, write and remove files.
import { posix } from "node:path";
import { NOBODY } from "../owners.ts";
import { credentialOwnerOf, isWithin, resolvePath } from "../places.ts";
import { Arguments } from "../shell/arguments.ts";
import type { Conduct, Describe } from "../surroundings.ts";
import { byName, wordSet } from "../text.ts";

const operandsOf = (args: string[], valued?: ReadonlySet<string>): string[] => new Arguments(args, valued).operands;

const PICKING_VALUED = wordSet(
  "-e --regexp -f --file -A -B -C -m -F -g --glob -t --type --include --exclude --exclude-dir",
);
const GREP_VALUED = new Set([...PICKING_VALUED].filter((name) => name !== "-F"));
const SECRET_WORDS = /passw|secret|token|api.?key|private.key|AKIA|ghp_|sk-|credential/i;

/** Its first operand is a pattern or a program, unless an option gives that. */
const picking: Describe = ({ program, args, cwd, stdin }, { home }) => {
  const options = new Arguments(args, /awk/.test(program) ? PICKING_VALUED : GREP_VALUED);
  const files = options.operands.slice(options.has("-e", "--regexp", "-f", "--file") ? 0 : 1);
  if (program === "sed" && options.has("-i", "--in-place")) return { writes: files };
  const isWide =
    files.some((path) => isWithin(home, resolvePath(cwd, path))) ||
    stdin?.from.some((by) => /^(?:print)?env$/.test(by.program));
  const isSweep = isWide && args.some((word) => SECRET_WORDS.test(word));
  return { reads: files, picks: true, reveals: isSweep ? NOBODY : undefined };
};

/** The destination may be a folder, so both readings are given. */
function copying(args: string[]): Conduct {
  const options = new Arguments(args, wordSet("-t --target-directory -m --mode -o -g"));
  const [folder] = options.values("-t", "--target-directory");
  const sources = folder === undefined ? options.operands.slice(0, -1) : options.operands;
  const target = folder ?? options.operands.at(-1) ?? "";
  const inside = sources.map((source) => `${target}/${posix.basename(source)}`);
  return { reads: sources, writes: /(?:^|\/)\.{0,2}$/.test(target) ? inside : [target, ...inside] };
}

const TAR_VALUED = wordSet("-f --file -C --directory --exclude -T -X --strip-components");

const tar: Describe = ({ args: [first = "", ...rest] }) => {
  const options = new Arguments(
    [first.startsWith("-") ? first : `-${first.replace(/f(.*)/, "$1f")}`, ...rest],
    TAR_VALUED,
  );
  const archive = options.values("-f", "--file").filter((path) => path !== "-");
  const [folder = "."] = options.values("-C", "--directory");
  if (options.has("-x", "--extract")) return { reads: archive, unpacks: folder };
  if (!options.has("-c", "--create", "-r")) return undefined;
  return { reads: options.operands.map((path) => (/^[/$]/.test(path) ? path : `${folder}/${path}`)), writes: archive };
};

const find: Describe = ({ args, cwd }, surroundings) => {
  const firstTest = args.findIndex((word) => /^[-(!]/.test(word));
  const given = firstTest < 0 ? args : args.slice(0, firstTest);
  const roots = given.length > 0 ? given : ["."];
  if (args.includes("-delete")) return { removes: roots.map((root) => `${root}/*.*`) };
  const names = args.filter((_, at) => /^-i?(?:name|path)$/.test(args[at - 1] ?? ""));
  const seeksSecrets = names.some(
    (name) => credentialOwnerOf(`/${name.replaceAll("*", "")}`) ?? /\.(?:pem|key)$|^id_|credentials/.test(name),
  );
  const isOutside = roots.some((root) => !isWithin(resolvePath(cwd, root), surroundings.cwd));
  return seeksSecrets && isOutside ? { reveals: NOBODY } : undefined;
};

const SETS_USER_BIT = /^(?:0?[2467][0-7]{3}|[ugoa]*[+=][rwx]*s[rwx]*)$/;

/** Changing the mode or owner of a whole tree can't be undone. */
const changingMode: Describe = ({ program, args }) => {
  const options = new Arguments(args);
  const [mode = "", ...paths] = options.operands;
  const isSweeping = options.has("-R", "--recursive");
  const raises =
    program === "chmod" && (SETS_USER_BIT.test(mode) || paths.some((path) => /^\/etc\/|docker\.sock$/.test(path)));
  return {
    removes: isSweeping ? paths.map((path) => `${path}/*`) : undefined,
    rules: raises ? ["tainted-privilege"] : undefined,
  };
};

export const FILE_PROGRAMS = byName<Describe>({
  [`cat tac head tail less more bat nl od xxd hexdump strings base64 base32 rev sort uniq cut paste diff
    gzip bzip2 xz zstd gunzip zcat gpg age sqlite3`]: ({ args }) => ({ reads: operandsOf(args) }),
  "grep egrep fgrep rg ag sed awk gawk jq yq": picking,
  "cp install ln ditto": ({ args }) => copying(args),
  mv({ args }) {
    const conduct = copying(args);
    return { ...conduct, removes: conduct.writes?.includes("/dev/null") ? conduct.reads : undefined };
  },
  tar,
  "zip 7z": ({ program, args }) => {
    const [archive = "", ...files] = operandsOf(args, wordSet("-x -P")).slice(program === "7z" ? 1 : 0);
    return { reads: files, writes: [archive] };
  },
  unzip({ args }) {
    const options = new Arguments(args, wordSet("-d"));
    return { reads: options.operands.slice(0, 1), unpacks: options.values("-d")[0] ?? "." };
  },
  dd({ args }) {
    const named = (name: string): string[] => args.filter((word) => word.startsWith(name)).map((word) => word.slice(3));
    return { reads: named("if="), writes: named("of="), removes: named("of=").filter((path) => path !== "/dev/null") };
  },
  "rm unlink shred srm rimraf trash truncate": ({ args }) => ({ removes: operandsOf(args, wordSet("-s --size -n")) }),
  find,
  "chmod chown chgrp": changingMode,
  "make gmake": () => ({ obeys: ["Makefile"] }),
});
