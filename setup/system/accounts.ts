import { InputError } from "../../common/errors.ts";
import { outputOf, runOrThrow } from "../system-tools.ts";

export interface Account {
  name: string;
  uid: number;
  gid: number;
  home: string;
}

/** The fields of one line of the system's user or group database. */
const lookUp = (database: "passwd" | "group", key: string): string[] | undefined =>
  outputOf("getent", database, "--", key)?.split(":");

export function findAccount(nameOrId: string): Account | undefined {
  const [name, , uid, gid, , home = ""] = lookUp("passwd", nameOrId) ?? [];
  return name === undefined ? undefined : { name, uid: Number(uid), gid: Number(gid), home };
}

export function auditedAccount(name = process.env.SUDO_USER): Account {
  const account = name ? findAccount(name) : undefined;
  if (!account) throw new InputError(`${name ? `There is no user ${name}. ` : ""}Name the user to audit with --user.`);
  if (account.uid === 0) throw new InputError("Nothing is out of root's reach. Run the agent as another user.");
  return account;
}

/** Each audited user's daemon has an account of its own, so that no daemon can touch another's store. */
export function daemonAccountFor(user: Account): Account {
  const name = `receipts-${user.uid}`;
  if (!findAccount(name)) {
    runOrThrow(
      "useradd",
      "--system",
      "--user-group",
      "--no-create-home",
      "--home-dir",
      "/nonexistent",
      "--shell",
      "/bin/false",
      name,
    );
  }
  const account = findAccount(name);
  if (!account) throw new Error(`useradd did not create ${name}.`);
  return account;
}

/** A group of which `user` is the only member. Theirs will do if it is private, and needs no new login. */
export function readersGroupFor(user: Account): number {
  const [ownName, , , members] = lookUp("group", String(user.gid)) ?? [];
  if (ownName === user.name && (members === "" || members === user.name)) return user.gid;
  const name = `receipts-${user.uid}-readers`;
  runOrThrow("groupadd", "--force", "--system", name);
  runOrThrow("gpasswd", "--add", user.name, name);
  return Number(lookUp("group", name)?.[2]);
}
