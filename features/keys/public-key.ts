import { InputError } from "../../common/errors.ts";
import { readNamedFile } from "../../common/files.ts";
import { keyFromPem, whyNoKey } from "../../receipt/public-key.ts";

export function readKey(path: string): Uint8Array {
  const text = readNamedFile(path);
  const key = keyFromPem(text);
  if (!key) throw new InputError(`${path} ${whyNoKey(text)}`);
  return key;
}
