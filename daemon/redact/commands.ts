import { type Literal, readLiteral } from "./literals.ts";
import type { SecretName } from "./names.ts";
import { type Rule, type Scan, sticky, WORD_START } from "./scan.ts";
import { isSecret } from "./secret-values.ts";

/** A flag that takes a password only for certain programs. Flags named for a secret need no row. */
interface PasswordFlag {
  programs: string;
  /** Regex sources, with spaces between them. */
  flags: string;
  /** An argument that must come before the flag. */
  after?: RegExp;
  /** The value must be joined to the flag. */
  joined?: true;
  /** The value is a user, this character, and the password. */
  userEndsAt?: string;
}

const PASSWORD_FLAGS: readonly PasswordFlag[] = [
  { programs: "curl", flags: "-[fsSLkviI]{0,6}[uU] --user --proxy-user", userEndsAt: ":" },
  { programs: "http https xh", flags: "-a --auth", userEndsAt: ":" },
  { programs: "smbclient rpcclient", flags: "-U --user", userEndsAt: "%" },
  {
    programs: "mysql mysqldump mysqladmin mysqlimport mysqlsh mariadb mariadb-dump unrar 7z 7za",
    flags: "-p",
    joined: true,
  },
  { programs: "sshpass mongo mongosh mongodump mongorestore mongoexport mongoimport cqlsh twine", flags: "-p" },
  { programs: "docker podman buildah skopeo nerdctl helm oras az oc cf", flags: "-p", after: /^login$/ },
  { programs: "redis-cli valkey-cli", flags: "-a" },
  { programs: "sqlcmd mosquitto_pub mosquitto_sub ipmitool zip unzip", flags: "-P" },
  { programs: "ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami", flags: "-w" },
  { programs: "ssh-keygen", flags: "-N -P" },
  { programs: "openssl", flags: "-k -K", after: /^(?:enc|aes)/ },
  { programs: "security", flags: "-w -p", after: /^(?:add-\w+-password|\w+-keychain)$/ },
  { programs: "gh", flags: "-b --body", after: /^secret$/ },
];

const BY_PROGRAM = new Map<string, [PasswordFlag, RegExp]>(
  PASSWORD_FLAGS.flatMap((row) => {
    const flags = row.flags.split(" ").map((flag) => (flag.startsWith("--") ? `${flag}(?:=|$)` : flag));
    return row.programs.split(" ").map((program) => [program, [row, new RegExp(`^(?:${flags.join("|")})`)]]);
  }),
);
const PASSWORD: SecretName = { kind: "password", confidence: "certain", plain: "password" };

/** Follows one program's arguments, and tells where in each a password starts. */
export class PasswordArguments {
  readonly #row: PasswordFlag;
  readonly #flag: RegExp;
  #enabled: boolean;
  #expected = false;

  private constructor([row, flag]: [PasswordFlag, RegExp]) {
    this.#row = row;
    this.#flag = flag;
    this.#enabled = !row.after;
  }

  static of(program: string): PasswordArguments | undefined {
    const row = BY_PROGRAM.get(program.slice(program.lastIndexOf("/") + 1));
    return row && new PasswordArguments(row);
  }

  /** The offset of the password in the next argument, or -1. */
  next(argument: string): number {
    const { after, joined, userEndsAt } = this.#row;
    const expected = this.#expected;
    this.#enabled ||= after?.test(argument) ?? false;
    const flag = this.#flag.exec(argument)?.[0];
    this.#expected = this.#enabled && !joined && flag === argument;
    if (!this.#enabled || this.#expected) return -1;
    if (expected ? argument.startsWith("-") : flag === undefined) return -1;
    let offset = flag?.length ?? 0;
    // `sshpass -p … ssh -p 22` has only one password.
    this.#enabled = this.#row.flags.includes(" ");
    if (userEndsAt) offset = argument.indexOf(userEndsAt, offset) + 1 || argument.length;
    return isSecret(argument.slice(offset), PASSWORD) ? offset : -1;
  }

  /** Whether a quoted string that is joined to this argument is the password, as in `-p'…'` and `-u admin:'…'`. */
  leadsToPassword(argument: string): boolean {
    return this.next(`${argument}a1`) === argument.length;
  }
}

const PROGRAM = /[a-z\d][a-z\d_-]{1,20}(?=[ \t]|\\{0,7}["'],)/y;
const BETWEEN_ARGUMENTS = sticky`(?:[ \t,]|\\{1,24}(?:\r?\n|(?<=\\\\)n)|(?<=,)\r?\n){1,80}`;
const CLOSING_QUOTE = /\\{0,7}["'](?=,)/y;
const JOINED_QUOTE = /\\{0,7}["'][^\s,}\]]/y;
const WRAPS_COMMAND = / -[a-zA-Z-]/;
const EXPANSION = /\$\{\w{1,80}\}|\$\([^()\n]{0,256}\)|[^\s;&|"'\\]{1,256}/y;

function addPassword(scan: Scan, { start, end, value }: Literal, offset: number): void {
  // The offset counts unescaped characters, so it holds only if nothing before it was escaped.
  const at = scan.text.startsWith(value.slice(0, offset), start) ? start + offset : start;
  scan.add(at, end, "password", value.slice(offset));
}

/** Reads a command's arguments to its end, which it returns. */
function readArguments(scan: Scan, from: number, passwords: PasswordArguments): number {
  let position = from;
  let current = passwords;
  for (let at = scan.skip(BETWEEN_ARGUMENTS, from); at > position; at = scan.skip(BETWEEN_ARGUMENTS, position)) {
    const literal = readLiteral(scan, at);
    if (literal && scan.has(JOINED_QUOTE, literal.next) && /^-\w$|[:%=]$/.test(literal.value)) {
      const joined = readLiteral(scan, literal.next);
      if (joined && current.leadsToPassword(literal.value) && isSecret(joined.value, PASSWORD))
        addPassword(scan, joined, 0);
      position = joined?.next ?? literal.next;
      continue;
    }
    const offset = current.next(literal?.value ?? "");
    if (literal && offset >= 0) addPassword(scan, literal, offset);
    else if (literal) {
      // A command may run another, as an argument or inside one.
      current = PasswordArguments.of(literal.value) ?? current;
      if (literal.next > literal.end && WRAPS_COMMAND.test(literal.value)) return literal.start;
    }
    position = scan.skip(EXPANSION, literal?.next ?? at);
    if (scan.text.slice(literal?.next ?? at, position).match(/[(`]/) && scan.text[position - 1] !== ")") return at;
  }
  return position;
}

export const COMMAND_RULE: Rule = {
  // A space sets apart the names that are too short, or that start every URL.
  anchors: [...BY_PROGRAM.keys()].map((program) =>
    program.length < 3 || program.startsWith("http") ? `${program} ` : program,
  ),
  read(scan, at) {
    const end = scan.skip(PROGRAM, at);
    const passwords = end > at && scan.has(WORD_START, at) && PasswordArguments.of(scan.text.slice(at, end));
    return passwords ? readArguments(scan, scan.skip(CLOSING_QUOTE, end), passwords) : at;
  },
};
