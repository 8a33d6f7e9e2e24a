import { execFileSync, spawnSync } from "node:child_process";
import { join } from "node:path";

export const needsOpenssl = { skip: spawnSync("openssl", ["version"]).status !== 0 && "there is no openssl on PATH" };

/** A certificate that is its own authority, valid for the names in `subjectAltName`. */
export function selfSigned(folder: string, name: string, subjectAltName = "IP:127.0.0.1") {
  const [cert, key] = [join(folder, `${name}.crt`), join(folder, `${name}.key`)];
  const options = `req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=${name} -addext subjectAltName=${subjectAltName}`;
  execFileSync("openssl", [...options.split(" "), "-keyout", key, "-out", cert], { stdio: "ignore" });
  return { cert, key };
}
