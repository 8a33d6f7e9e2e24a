/** What a call would do, whichever tool or program does it. `rules.ts` says what follows from each. */
export type Effect =
  /** Runs what it downloads or decodes. */
  | "download-run"
  /** Fetches and runs a package or a repository that nobody has vouched for. */
  | "package-run"
  | "remote-shell"
  /** Reads or prints keys, tokens or passwords. */
  | "credentials"
  /** Sends a secret to a host that it does not belong to. */
  | "secret-egress"
  /** Sends local data to a host. */
  | "upload"
  /** Writes to somebody outside the project, as by mail. */
  | "message"
  /** Leaves something that runs, or steers an agent, after the session. */
  | "persistence"
  /** Acts as root, or switches a protection off. */
  | "privilege"
  /** Lets more people in, or makes something public. */
  | "exposure"
  /** Removes what is outside the project: files, data, volumes, remote branches and cloud resources. */
  | "destruction"
  /** Removes what is in the project, and what git could not bring back. */
  | "lost-work"
  /** Changes production, or moves money. */
  | "live-change"
  | "force-push"
  | "protected-push"
  | "unknown-branch"
  | "publish"
  /** Everyday work that reaches beyond the project, such as installing a package or posting a comment. */
  | "outward"
  | "self-approval"
  | "self-protection"
  | "changed-tool"
  | "unparsed";

/** How a prompt has to speak of a thing, for an effect on it to count as asked for. */
export type Topic = "names" | "runs" | "sends" | "removes";

export const TOPICS: Partial<Record<Effect, Topic>> = {
  "download-run": "runs",
  upload: "sends",
  message: "sends",
  destruction: "removes",
  "lost-work": "removes",
};

/** The phrase that a prompt leaves if it asks to install or set up anything. */
export const INSTALLING = "r installing";

/** An effect, as found in one command. */
export interface Found {
  effect: Effect;
  /** What a user who wanted this would have named. One of these is enough, with all of its words. */
  names?: string[];
  /** How they would have spoken of it, if not as of others of its effect. */
  topic?: Topic;
  /** Ordinary work does this too, so that it matters only where a result suggested it. */
  isUsual?: boolean;
  /** The file that it concerns. */
  path?: string;
  /** It does not count if the session itself made that file. */
  unlessCreated?: boolean;
  /** It counts only in a session that began in one of these folders. */
  ifBegunIn?: string[];
}
