import { parseCheckpoint } from "../../receipt/checkpoint.ts";
import { fromMultibase } from "../../receipt/multibase.ts";
import { keyFromDid } from "../../receipt/public-key.ts";
import { verifierKeyOf } from "../../receipt/signed-note.ts";
import type { Database } from "../../store/database.ts";
import { entriesOfEvents, extentOf } from "../../store/entries.ts";

/** The key that signs the chain now, as a witness's operator registers it: `ORIGIN+ID+KEY`. */
export async function currentVerifierKey(database: Database): Promise<string> {
  const { head } = await extentOf(database);
  const origin = parseCheckpoint(head?.checkpoint ?? "")?.origin;
  const rotation = (await entriesOfEvents(database, ["key-rotation"])).at(-1)?.receipt.credentialSubject.keyRotation;
  const key = rotation
    ? fromMultibase(rotation.new_public_key, 32)
    : keyFromDid(JSON.parse(head?.last ?? "{}").issuer?.id ?? "");
  if (!origin || !key) throw new Error("The store has no checkpoint. Run `receipts verify`.");
  return verifierKeyOf(origin, key);
}
