import { z } from "zod";
import { filePath, TLS_SETTINGS } from "../config/remote.ts";

const MB = 1024 * 1024;

/** The names, limits and defaults of the fleet. */
export const FLEET = {
  stream: "RECEIPTS",
  /** Followed by the machine's id. */
  subjectPrefix: "receipts.",
  timeoutMs: 10_000,
  /** A machine hangs up after this long without news, since an open connection keeps both sides pinging. */
  lingerMs: 60_000,
  messageReceipts: 512,
  /** Of a message once it is unpacked. */
  messageBytes: 16 * MB,
  quietAfter: "24h",
  /** How many separate pieces of one machine's chain the reader follows. A sound chain is one piece. */
  pieces: 256,
  /** How many of a machine's latest failures, egresses and verdicts are remembered, to count each call once. */
  countedCalls: 256,
  /** The reader saves its progress after this many receipts or messages. */
  savedEvery: 4000,
};

export function serverUrl(server: string): URL {
  return new URL(server.includes("://") ? server.trim() : `nats://${server.trim()}`);
}

function isServer(server: string): boolean {
  try {
    const { protocol, hostname, username, password } = serverUrl(server);
    return ["nats:", "tls:"].includes(protocol) && hostname !== "" && username + password === "";
  } catch {
    return false;
  }
}

const server = z.string().refine(isServer, "expected tls://HOST:PORT or nats://HOST:PORT, with no credentials in it");

/** `[fleet_reader]`, and the part of `[fleet]` that says how to reach the server. */
export const connectionSchema = z.strictObject({
  servers: z.preprocess((value) => (typeof value === "string" ? [value] : value), z.array(server).min(1)),
  user: z.string().optional(),
  password_file: filePath.optional(),
  token_file: filePath.optional(),
  /** A `.creds` file, as `nsc` writes it. */
  credentials_file: filePath.optional(),
  ...TLS_SETTINGS,
});

export const fleetSchema = connectionSchema.extend({
  details: z.boolean().default(false),
  heartbeat_minutes: z.number().positive().max(10_080).default(60),
});

export type ConnectionSettings = z.infer<typeof connectionSchema>;
export type FleetSettings = z.infer<typeof fleetSchema>;
