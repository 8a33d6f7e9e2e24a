import {
  type Authenticator,
  connect,
  credsAuthenticator,
  type NatsConnection,
  tokenAuthenticator,
  usernamePasswordAuthenticator,
} from "@nats-io/transport-node";
import {
  type ConnectionSettings,
  isLoopback,
  readSettingFile,
  serverUrl,
  tlsOf,
} from "../../daemon/config/destinations.ts";
import { messageOf } from "../../emitter-sdk/errors.ts";
import { FLEET } from "./limits.ts";

function authenticatorOf(settings: ConnectionSettings): Authenticator | undefined {
  const { user, password_file: password, token_file: token, credentials_file: credentials } = settings;
  if (credentials) return credsAuthenticator(Buffer.from(`${readSettingFile(credentials)}\n`));
  if (token) return tokenAuthenticator(readSettingFile(token));
  return user === undefined ? undefined : usernamePasswordAuthenticator(user, password && readSettingFile(password));
}

/** Only a `nats://` address on loopback, with no certificate configured, may go without TLS. */
export function needsTls(url: URL, { ca_file: authority, cert_file: certificate }: ConnectionSettings): boolean {
  return url.protocol === "tls:" || !isLoopback(url) || (authority ?? certificate) !== undefined;
}

function connectTo(url: URL, settings: ConnectionSettings, name: string): Promise<NatsConnection> {
  // Without `host`, the certificate of a server that is named by its address would be checked against "localhost".
  const tls = { ...tlsOf(settings), host: url.hostname.replace(/^\[|\]$/g, "") };
  return connect({
    servers: url.host,
    name,
    // So that permissions can keep one client from another's replies.
    inboxPrefix: `_INBOX.${name}`,
    authenticator: authenticatorOf(settings),
    tls: needsTls(url, settings) ? tls : undefined,
    timeout: FLEET.timeoutMs,
    // Callers find out afresh where they stand after each break, and only the configured servers get the credentials.
    reconnect: false,
    ignoreClusterUpdates: true,
    resolve: false,
  });
}

/** Connects to one of the servers, beginning with any, so that a fleet spreads over them. */
export async function connectToFleet(settings: ConnectionSettings, name: string): Promise<NatsConnection> {
  const start = Math.floor(Math.random() * settings.servers.length);
  const problems: string[] = [];
  for (const server of [...settings.servers.slice(start), ...settings.servers.slice(0, start)]) {
    try {
      return await connectTo(serverUrl(server), settings, name);
    } catch (error) {
      problems.push(`${server}: ${error === undefined ? "it hung up" : messageOf(error).replace(/\.$/, "")}`);
    }
  }
  throw new Error(`NATS can't be reached. ${problems.join("; ")}.`);
}
