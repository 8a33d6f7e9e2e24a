// A small C2SP witness on loopback. It shares no code with the product, so that each checks the other.
import { createHash, createPublicKey, generateKeyPairSync, sign, verify } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import type { Test } from "tap";

const sha256 = (...parts: (string | Buffer)[]) =>
  createHash("sha256")
    .update(Buffer.concat(parts.map((part) => Buffer.from(part))))
    .digest();
const node = (left: Buffer, right: Buffer) => sha256(Buffer.of(1), left, right);

/** RFC 9162, section 2.1.4.2. */
function extendsTree(old: { size: number; root: Buffer }, size: number, root: Buffer, given: Buffer[]) {
  if (old.size === 0) return given.length === 0;
  if (old.size === size) return given.length === 0 && old.root.equals(root);
  const [start, ...proof] = (old.size & (old.size - 1)) === 0 ? [old.root, ...given] : given;
  let [first, second, oldRoot, newRoot] = [old.size - 1, size - 1, start!, start!];
  while (first & 1) [first, second] = [first >> 1, second >> 1];
  for (const hash of proof) {
    if (first & 1 || first === second) {
      [oldRoot, newRoot] = [node(hash, oldRoot), node(hash, newRoot)];
      while (first !== 0 && !(first & 1)) [first, second] = [first >> 1, second >> 1];
    } else newRoot = node(newRoot, hash);
    [first, second] = [first >> 1, second >> 1];
  }
  return second === 0 && oldRoot.equals(old.root) && newRoot.equals(root);
}

export async function startWitness(t: Test, name = "witness.example") {
  const { privateKey, publicKey } = generateKeyPairSync("ed25519");
  const typed = Buffer.concat([Buffer.of(4), Buffer.from(publicKey.export({ format: "jwk" }).x!, "base64url")]);
  const id = sha256(`${name}\n`, typed).subarray(0, 4);
  const state = {
    /** The verifier key of the one log that it knows. */
    logKey: "",
    isDown: false,
    seen: { size: 0, root: Buffer.alloc(0) as Buffer },
    /** The bodies of the requests that it cosigned. */
    accepted: [] as string[],
  };

  function answer(body: string): [number, string] {
    const [head = "", note = "", line = ""] = body.split("\n\n");
    const [[old = "", ...proof], [origin, size, root = ""]] = [head.split("\n"), note.split("\n")];
    const [, logName, key = ""] = /^([^+]+)\+\w+\+(.+)$/.exec(state.logKey) ?? [];
    if (origin !== logName) return [404, ""];
    const x = Buffer.from(key, "base64").subarray(1).toString("base64url");
    const signature = Buffer.from(line.split(" ")[2] ?? "", "base64").subarray(4);
    if (
      !verify(
        null,
        Buffer.from(`${note}\n`),
        createPublicKey({ format: "jwk", key: { kty: "OKP", crv: "Ed25519", x } }),
        signature,
      )
    )
      return [403, ""];
    if (Number(old.slice(4)) > Number(size)) return [400, ""];
    if (old !== `old ${state.seen.size}`) return [409, `${state.seen.size}\n`];
    const next = { size: Number(size), root: Buffer.from(root, "base64") };
    if (
      !extendsTree(
        state.seen,
        next.size,
        next.root,
        proof.map((hash) => Buffer.from(hash, "base64")),
      )
    )
      return [422, ""];
    state.seen = next;
    state.accepted.push(body);
    const time = Buffer.alloc(8);
    time.writeBigUInt64BE(BigInt(Math.floor(Date.now() / 1000)));
    const cosignature = sign(
      null,
      Buffer.from(`cosignature/v1\ntime ${time.readBigUInt64BE()}\n${note}\n`),
      privateKey,
    );
    return [
      200,
      `— another.example AAAAAAAA\n— ${name} ${Buffer.concat([id, time, cosignature]).toString("base64")}\n`,
    ];
  }

  const server = createServer(async (request, response) => {
    const body = await text(request);
    // Down is the worst kind of down: it takes the request, and never answers.
    if (state.isDown) return;
    const [status, reply] = request.url === "/prefix/add-checkpoint" ? answer(body) : [500, ""];
    response.writeHead(status).end(reply);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.teardown(() => server.close().closeAllConnections());
  const key = `${name}+${id.toString("hex")}+${typed.toString("base64")}`;
  const url = `http://127.0.0.1:${(server.address() as any).port}/prefix/`;
  const config = `[[witnesses]]\nurl = "${url}"\nkey = "${key}"\ninterval_seconds = 0.1\n`;
  return Object.assign(state, { key, config, hangUp: () => server.closeAllConnections() });
}
