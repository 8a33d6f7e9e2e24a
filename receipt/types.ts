import type { JsonObject } from "./json.ts";

export const STATUSES = ["success", "failure", "pending"] as const;
export const EGRESS_CLASSES = ["push", "push-force", "push-protected", "publish", "network"] as const;

export type Status = (typeof STATUSES)[number];
export type EgressClass = (typeof EGRESS_CLASSES)[number];
export type RiskLevel = "low" | "medium" | "high" | "critical";

/** What a receipt is to its session. `start` and `end` are of a call, and `end` may say that it went on in the background. */
export type Role =
  "session-start" | "prompt" | "start" | "end" | "turn-end" | "session-end" | "settings-change" | "other";

export type ActionKind = "shell" | "read" | "write" | "fetch" | "search" | "mcp" | "subagent" | "other";

/** Why a call failed, where the tool itself did not report an error. */
export type FailureCause = "denied" | "invalid" | "cancelled" | "protocol-error" | "disconnected";

/** First and last sequence, both included. */
export type Range = [number, number];

export type Verdict = {
  decision: "pass" | "ask" | "deny";
  shadow: boolean;
  rule?: string;
  taint?: { sequence: number };
  /** The receipt of the approval that let this call through. */
  approval?: { sequence: number };
};

/** What a `gap` receipt knows of the event that it stands for. */
export type Missed = {
  channel: string;
  event?: string;
  tool_name?: string;
  call_ids: string[];
  cause: string;
};

/** Why a witness would not cosign a checkpoint. `conflict`: it has seen another history. */
export type WitnessRefusal = { name: string; cause: "conflict" | "unknown-key" | "bad-cosignature" };

/** A tool of an MCP server, with a keyed fingerprint of its whole definition. */
export type PinnedTool = { name: string; fingerprint: string };

export type McpFacts = {
  /** What the user calls the server. */
  name?: string;
  /** What the server calls itself. */
  server_name?: string;
  server_version?: string;
  /** The call during which the server asked for sampling or elicitation. */
  during?: string;
  /** The called tool has a change that the user has not accepted. */
  changed?: true;
  /** Keyed fingerprints of the server's command line, and of that together with its folder. */
  command?: string;
  origin?: string;
  /** The tools that a receipt pins, or the one that it finds new or changed. */
  tools?: PinnedTool[];
  change?: "appeared" | "changed";
  /** The receipts of the changes that the user has accepted. */
  accepted?: number[];
};

/** What `receipts run` says of its job. Only `job-end` has the command's exit code, or the signal that ended it. */
export type JobFacts = {
  id: string;
  commit?: string;
  exit_code?: number;
  signal?: string;
  /** The transcripts were not checked for calls that no hook reported. */
  unreconciled?: true;
};

/** What is being recorded on a machine. */
export type CoverageFacts = {
  /** The ids of the agents that are recorded. `managed` and `unchecked` are among them. */
  agents: string[];
  managed?: string[];
  /** Their hooks are in a file that the daemon may not read. */
  unchecked?: string[];
  /** Agents that were set up, and whose hooks are gone or would not run. */
  off?: string[];
  /** The policy's. */
  mode: string;
  /** The daemon has an OS user of its own. */
  system?: true;
  /** Which hooks this receipt is about, and that work which they recorded now goes unrecorded. */
  agent?: string;
  scope?: "project" | "user" | "managed";
  lost?: true;
};

/** What a look of the workspace recorder found, in numbers. Its details have the rest. */
export type WorkspaceFacts = {
  /** The first sequence of each call that may have made these changes. None: no call did. */
  calls: number[];
  files?: number;
  commits?: number;
  /** None of those calls is known to have been at work then: each was in the background, or its ending was not seen. */
  unsure?: true;
  /** The call whose check ran on `details.workspace.checked`. */
  check?: number;
};

/** Our own facts, in `issuer.runtime`. Names, ids, classes, counts and digests only: never content. */
export type Runtime = {
  /** An agent's id, or `mcp`, `sdk`, `transcript`, `workspace` or `daemon`. */
  channel: string;
  event: string;
  /** Store format 1 signed none of the next five. `hosts/recorded.ts` reads them from a receipt of any format. */
  role?: Role;
  /** The sequence of the first receipt of its call. */
  call?: number;
  /** The sequence of the prompt that began its turn. */
  turn?: number;
  actions?: ActionKind[];
  /** The agent in whose transcript it was found. */
  agent?: string;
  /** The digest of this receipt's details. Absent where there are none. */
  details_hash?: string;
  /** The same, of its content. */
  content_hash?: string;
  /** This receipt's place among those of its session, from 1. */
  session_count?: number;
  tool_name?: string;
  agent_id?: string;
  agent_type?: string;
  ending?: "unobserved";
  cause?: FailureCause;
  /** The call goes on after the tool has returned. */
  background?: true;
  /** How many different secrets were removed from this event. */
  secrets?: number;
  egress?: EgressClass[];
  verdict?: Verdict;
  missed?: Missed;
  /** The `gap` receipts whose missed events this receipt makes up for. */
  recovers?: number[];
  /** The receipts whose details a `forget` receipt erased. */
  erased?: Range[];
  /** The receipts whose content an `expire` receipt erased. A `forget` receipt erases content too. */
  expired?: Range[];
  /** Those of them whose details were found edited, which erasing must not hide. */
  tampered?: Range[];
  /** What a `break` receipt found wrong with the store. */
  damage?: string;
  /** Of the daemon, on the receipt of its start. */
  version?: string;
  coverage?: CoverageFacts;
  job?: JobFacts;
  /** A team's signed statement about the chain's first key. */
  vouch?: string;
  witness?: WitnessRefusal;
  mcp?: McpFacts;
  policy?: JsonObject;
  lessons?: JsonObject;
  workspace?: WorkspaceFacts;
};

export type KeyRotation = {
  event_type: "key_rotated";
  new_algorithm: "ed25519";
  new_key_fingerprint: string;
  new_public_key: string;
  old_algorithm: "ed25519";
  old_key_fingerprint: string;
  signed_with: "old";
};

export type PeerCredential = { gid?: number; pid: number; platform: string; uid: number };

export type Proof = {
  created: string;
  proofPurpose: "assertionMethod";
  proofValue: string;
  type: "Ed25519Signature2020";
  verificationMethod: string;
};

/** An Agent Receipt 0.5.0, with the fields that this project writes. */
export type Receipt = {
  "@context": string[];
  credentialSubject: {
    action: {
      id: string;
      parameters_hash?: string;
      peer_credential?: PeerCredential;
      risk_level: RiskLevel;
      target?: { system: string };
      timestamp: string;
      type: string;
    };
    chain: { chain_id: string; previous_receipt_hash: string | null; sequence: number };
    correlation_id?: string;
    intent?: { conversation_hash: string };
    keyRotation?: KeyRotation;
    outcome: { response_hash?: string; status: Status };
    principal: { id: string };
  };
  id: string;
  issuanceDate: string;
  issuer: { id: string; model?: string; name: string; runtime: Runtime; session_id?: string };
  proof: Proof;
  type: string[];
  version: string;
};

/** A credential that the redactor removed: never its value. */
export type SecretSighting = { kind: string; place: string; fingerprint: string; variable?: string };

/** The lines that a call wrote in one file. Each text is a row of keyed fingerprints. */
export type WrittenLines = {
  /** The file's place among the look's changes. */
  change: number;
  call: number;
  path: string;
  /** The paths that the file, or lines of it, came from. */
  sources?: string;
  /** A few of the lines, to find the file by under another name. */
  samples?: string;
  hunks: string[];
};

/** Keyed fingerprints, which tell nothing without the home's fingerprint key. They stay outside a seal. */
export type Fingerprints = {
  /** Of the whole redacted input, so that two witnesses can be compared, and a call with no id be found again. */
  input?: string;
  secrets?: SecretSighting[];
  /** What the session has to remember of this receipt in order to judge later calls. */
  taint?: JsonObject;
  lines?: WrittenLines[];
};

export const CHANGE_STATUSES = ["added", "modified", "deleted", "renamed"] as const;
export const NO_DIFF_REASONS = ["binary", "credentials", "filtered", "large", "unreadable"] as const;

/** A file as git would commit it. `id` is absent where the file was too large to read, or could not be read. */
export type FileVersion = { mode: string; id?: string };

export type FileChange = {
  /** Relative to the repository. `from` is the path that a renamed file had. */
  path: string;
  from?: string;
  status: (typeof CHANGE_STATUSES)[number];
  before?: FileVersion;
  after?: FileVersion;
  /** Git put this version there, as in a checkout, a merge or a reset. So the calls did not write it. */
  restored?: true;
  no_diff?: (typeof NO_DIFF_REASONS)[number];
};

/** A repository as a look found it, and what had changed since the look before. */
export type WorkspaceDetails = {
  root: string;
  head?: string;
  branch?: string;
  /** The tree that `git add --all` and a commit would give. */
  tree?: string;
  changes: FileChange[];
  commits: { sha: string; subject: string }[];
  /** The tree that a check ran on, where that is known. */
  checked?: string;
};

/** The redacted content that is kept beside a receipt, and can be erased. */
export type Details = {
  salt: string;
  input?: JsonObject[string];
  /** The call's actions. They leave out a command that `input.command` has, and are absent if that leaves only a kind. */
  actions?: JsonObject[];
  output?: JsonObject[string];
  error?: string;
  cwd?: string;
  permission_mode?: string;
  hosts?: string[];
  /** Whatever else the event said about itself, such as the reason that a session ended. */
  context?: JsonObject;
  workspace?: WorkspaceDetails;
  marks?: Fingerprints;
  /** With a recipient key configured, this envelope holds every member but `marks`, under a salt of its own. */
  sealed?: JsonObject;
};

/** Redacted text that says why and what. It is kept only where `[content]` is on, and only for a while. */
export type Content = {
  salt: string;
  prompt?: string;
  reply?: string;
  diff?: string;
  /** The end of what a check printed. */
  output?: string;
  /** With a recipient key configured, this envelope holds every other member, under a salt of its own. */
  sealed?: JsonObject;
} & JsonObject;

export type Entry = { receipt: Receipt; details: Details | null };

export function sequenceOf(receipt: Receipt): number {
  return receipt.credentialSubject.chain.sequence;
}
