// A team's key vouches for the first key of a chain, so that a reviewer pins one key for all of the team's chains.
import { didOf, keyFromDid, type Signer } from "./public-key.ts";
import { isSignedBy } from "./signed-note.ts";
import { type Claims, parseStatement, signStatement } from "./statement.ts";

export interface Vouch extends Claims<"vouch"> {
  /** The `did:key` of the team's key. */
  by: string;
}

/** The note names the team's key in full, so that it can be checked with nothing else at hand. */
export function signVouch(claims: Omit<Claims<"vouch">, "time">, team: Signer): string {
  return signStatement("vouch", { ...claims, time: new Date().toISOString() }, didOf(team.publicKey), team);
}

/** `undefined` unless the key that it names has signed it. Whether to trust that key is the caller's business. */
export function parseVouch(text: unknown): Vouch | undefined {
  const statement = typeof text === "string" ? parseStatement("vouch", text) : undefined;
  const by = statement?.note.signatures[0]?.name ?? "";
  const team = keyFromDid(by);
  if (!statement || !team || !isSignedBy(statement.note, by, team)) return undefined;
  const { key, name, job, commit, time } = statement.claims;
  return { by: didOf(team), key, name, job, commit, time };
}

/** What the key was vouched for, such as "job 41 at commit 3f2a". It is untrusted text. */
export function subjectOf({ job, name, commit }: Vouch): string {
  return `${job ? "job" : "machine"} ${name}${commit === "" ? "" : ` at commit ${commit}`}`;
}
