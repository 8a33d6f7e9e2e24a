// The sections of `config.toml` that name a destination on the network.
import { readFileSync } from "node:fs";
import { isAbsolute } from "node:path";
import * as z from "zod";
import { codeOf } from "../../emitter-sdk/errors.ts";
import { parseWitnessKey } from "../../receipt/witnesses.ts";

export const filePath = z.string().refine(isAbsolute, "expected an absolute path");

const TLS_SETTINGS = {
  /** The authority that signed the server's certificate. Default: those that Node trusts. */
  ca_file: filePath.optional(),
  /** For a server that asks for a client's certificate. */
  cert_file: filePath.optional(),
  key_file: filePath.optional(),
};

type TlsSettings = z.infer<z.ZodObject<typeof TLS_SETTINGS>>;

export function isLoopback({ hostname }: URL): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/i.test(hostname);
}

/** Read at each use, so that a renewed certificate or password counts without a restart. */
export function readSettingFile(path: string): string {
  try {
    return new TextDecoder().decode(readFileSync(path)).replaceAll("\r\n", "\n").trim();
  } catch (cause) {
    throw new Error(`${path} can't be read (${codeOf(cause)}).`, { cause });
  }
}

export function tlsOf(settings: TlsSettings): { ca?: string; cert?: string; key?: string } {
  const read = (path: string | undefined): string | undefined => path && readSettingFile(path);
  return { ca: read(settings.ca_file), cert: read(settings.cert_file), key: read(settings.key_file) };
}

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

const endpoint = z
  .url({ protocol: /^https?$/, abort: true, error: "expected a URL such as https://collector.example.com:4318" })
  .refine((text) => new URL(text).username + new URL(text).password === "", "credentials belong in headers_file");

export const opentelemetrySchema = z
  .strictObject({
    endpoint,
    service_name: z.string().min(1).default("tool-receipts"),
    /** One `Name: value` on each line. */
    headers_file: filePath.optional(),
    details: z.boolean().default(false),
    allow_plaintext: z.boolean().default(false),
    ...TLS_SETTINGS,
  })
  .refine(({ endpoint: text, allow_plaintext: isAllowed }) => {
    const url = URL.canParse(text) ? new URL(text) : undefined;
    return isAllowed || url?.protocol !== "http:" || isLoopback(url);
  }, "an endpoint on another machine needs https://, or allow_plaintext = true");

export const witnessSchema = z.strictObject({
  url: z.url({ protocol: /^https?$/, error: "expected a URL such as https://witness.example.com" }),
  key: z.string().transform((text, context) => {
    const key = parseWitnessKey(text);
    if (!key) context.addIssue("expected the witness's key as its operator publishes it: NAME+ID+KEY");
    return key ?? z.NEVER;
  }),
  interval_seconds: z.number().positive().max(86_400).default(5),
});

export type WitnessSettings = z.infer<typeof witnessSchema>;
export type OpenTelemetrySettings = z.infer<typeof opentelemetrySchema>;
