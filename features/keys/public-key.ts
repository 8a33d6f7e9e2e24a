import { InputError } from "../../common/errors.ts";
import { readNamedFile } from "../../common/files.ts";
import { keyFromPem } from "../../receipt/public-key.ts";

export function readKey(path: string): Uint8Array {
  const key = keyFromPem(readNamedFile(path));
  if (!key) throw new InputError(`${path} is not an Ed25519 public key in PEM form, as \`receipts key show\` prints.`);
  return key;
}
