import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { jetstreamManager } from "@nats-io/jetstream";
import { connect, nkeys } from "@nats-io/transport-node";
import t from "tap";
import { needsOpenssl, selfSigned } from "../../../test-support/certificates.ts";
import { Home, jsonLines, until } from "../../../test-support/home.ts";
import { needsNats } from "../../../test-support/nats.ts";
import { ROOT } from "../../../test-support/shared.ts";
import { configured, emit, forwarded, natsServer, report, statusOf } from "./support.ts";

function file(folder: string, name: string, text: string) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

t.jobs = 2;

t.test(
  "TLS, client certificates, and the manual's permissions",
  { skip: needsNats.skip || needsOpenssl.skip },
  async (t) => {
    const server = natsServer(t);
    const [own, client] = [selfSigned(server.folder, "server"), selfSigned(server.folder, "client")];
    const home = await Home.started(t);
    await emit(home, 1);
    const id = (await home.entries())[0]!.receipt.issuer.id.replace("did:key:", "");
    const manual = readFileSync(join(ROOT, "site/src/content/docs/fleet.md"), "utf8");
    const users = /^authorization \{.*?^\}/ms.exec(manual)![0].replaceAll("MACHINE_ID", id);
    await server.start(`READER_PASSWORD: "reads-all"\nLAPTOP_PASSWORD: "writes-own"\n${users}
    tls { cert_file: "${own.cert}", key_file: "${own.key}", ca_file: "${client.cert}", verify: true, timeout: 30 }`);

    const settings = (user: string, password: string, changes = {}) =>
      Object.entries({
        servers: `tls://127.0.0.1:${server.port}`,
        user,
        password_file: file(server.folder, `${user}.password`, `\ufeff${password}\r\n`),
        ca_file: own.cert,
        cert_file: client.cert,
        key_file: client.key,
        ...changes,
      })
        .flatMap(([name, value]) => (value ? [`${name} = "${value}"\n`] : []))
        .join("");
    const reader = configured(t, "");
    const init = (toml: string) => {
      reader.configure(`[fleet_reader]\n${toml}`);
      return reader.cli("fleet", "init");
    };
    t.match(await init(settings("reader", "wrong")), { code: 1, stderr: /Authorization Violation/ });
    t.match(await init(settings("reader", "reads-all", { ca_file: client.cert })), { code: 1, stderr: /self.signed/ });
    t.match(await init(settings("reader", "reads-all", { cert_file: "", key_file: "" })), {
      code: 1,
      stderr: /be reached/,
    });
    const misnamed = { servers: `tls://localhost:${server.port}` };
    t.match(await init(settings("reader", "reads-all", misnamed)), { code: 1, stderr: /does not match/ });
    t.match(await init(settings("laptop", "writes-own")), { code: 1, stderr: /Permissions Violation/ });
    t.match(await init(settings("reader", "reads-all")), { code: 0 });

    home.configure(`[fleet]\n${settings("laptop", "outdated")}`);
    t.match(await until(async () => (await statusOf(home)).fleetProblem), /Authorization Violation/);
    settings("laptop", "writes-own");
    const size = await forwarded(home);
    await reader.cli("fleet", "enrol", home.paths.publicKey, "--name", "laptop");
    t.match(await report(reader), { code: 0, total: { receipts: size } }, "a new password counts without a restart");
    t.notMatch(home.everything(), /writes-own|outdated/);

    const tls = { caFile: own.cert, certFile: client.cert, keyFile: client.key, host: "127.0.0.1" };
    const asReader = { user: "reader", pass: "reads-all", inboxPrefix: "_INBOX.reader", tls };
    const connection = await connect({ servers: server.url, ...asReader });
    const manager = await jetstreamManager(connection);
    const changes = {
      delete: () => manager.streams.delete("RECEIPTS"),
      purge: () => manager.streams.purge("RECEIPTS"),
      shrink: () => manager.streams.update("RECEIPTS", { max_msgs: 1 }),
      "delete a message of": () => manager.streams.deleteMessage("RECEIPTS", 1),
      "add to": () => manager.jetstream().publish(`receipts.${id}`),
    };
    for (const [name, change] of Object.entries(changes))
      await t.rejects(change(), /Permissions Violation/, `the reader can't ${name} the stream`);
    await connection.close();
    await emit(home, 1);
    const grown = await forwarded(home);
    t.match(await report(reader), { code: 0, read: { receipts: grown - size, startedOver: false } });
    t.equal(jsonLines((await reader.cli("fleet", "export", "laptop")).stdout).length, grown);

    const other = configured(t, `[fleet]\n${settings("laptop", "writes-own")}`);
    await other.start();
    t.match(await until(async () => (await statusOf(other)).fleetProblem), /Permissions Violation/);
  },
);

t.test("a token, and no fall back from TLS to plain text", needsNats, async (t) => {
  const server = await natsServer(t).start('authorization { token: "open-sesame", timeout: 30 }');
  const token = `token_file = "${file(server.folder, "token", "open-sesame\n")}"`;
  const init = (toml: string) => configured(t, `[fleet_reader]\n${toml}`).cli("fleet", "init");
  t.match(await init(`servers = "${server.url}"`), { code: 1, stderr: /Authorization Violation/ });
  t.match(await init(`servers = "${server.url.replace("nats", "tls")}"\n${token}`), { code: 1, stderr: /tls/ });
  t.match(await init(`servers = "${server.url}"\n${token}`), { code: 0 });
});

t.test("a credentials file, under an operator", needsNats, async (t) => {
  const [operator, system, account, user] = [
    nkeys.createOperator(),
    nkeys.createAccount(),
    nkeys.createAccount(),
    nkeys.createUser(),
  ];
  const part = (value: object) => Buffer.from(JSON.stringify(value)).toString("base64url");
  const jwt = (issuer: typeof user, subject: typeof user, nats: object) => {
    const claims = { iat: 1, iss: issuer.getPublicKey(), sub: subject.getPublicKey(), nats: { ...nats, version: 2 } };
    const signed = `${part({ typ: "JWT", alg: "ed25519-nkey" })}.${part(claims)}`;
    return `${signed}.${Buffer.from(issuer.sign(Buffer.from(signed))).toString("base64url")}`;
  };
  const unlimited = { subs: -1, data: -1, payload: -1 };
  const limits = { ...unlimited, conn: -1, disk_storage: -1, streams: -1, consumer: -1 };
  const server = await natsServer(t).start(`operator: "${jwt(operator, operator, { type: "operator" })}"
    system_account: ${system.getPublicKey()}
    resolver: MEMORY
    resolver_preload {
      ${system.getPublicKey()}: "${jwt(operator, system, { type: "account" })}"
      ${account.getPublicKey()}: "${jwt(operator, account, { type: "account", limits })}"
    }`);
  const block = (name: string, text: string) => `-----BEGIN ${name}-----\r\n${text}\r\n------END ${name}------\r\n`;
  const credentials =
    block("NATS USER JWT", jwt(account, user, { type: "user", ...unlimited })) +
    block("USER NKEY SEED", Buffer.from(user.getSeed()).toString());
  const toml = `[fleet]\nservers = "${server.url}"\ncredentials_file = "${file(server.folder, "user.creds", credentials)}"`;
  const home = configured(t, toml);
  t.match(await home.cli("fleet", "init"), { code: 0 });
  await home.start();
  t.ok(await forwarded(home));
});
