import { existsSync, writeFileSync } from "node:fs";
import type { Argv } from "yargs";
import { InputError } from "../../common/errors.ts";
import { readIfPresent } from "../../common/files.ts";
import { print } from "../../common/terminal.ts";
import { command, withDaemon } from "../../daemon/lifecycle/process.ts";
import { codeOf } from "../../emitter-sdk/errors.ts";
import { homePaths } from "../../emitter-sdk/paths.ts";
import { currentVerifierKey } from "../../features/keys/current-key.ts";
import type { Rotated } from "../../features/keys/index.ts";
import { cosignedCheckpoints } from "../../features/witnesses/cosigned.ts";
import { keyFromPem, pemOf } from "../../receipt/public-key.ts";
import { defineCommand, nothingRecorded, withStore } from "../command.ts";
import type { Group } from "../help.ts";

async function show({ vkey }: { vkey?: boolean }): Promise<void> {
  if (vkey) return print(await withStore(currentVerifierKey));
  const paths = homePaths();
  const key = keyFromPem(readIfPresent(paths.publicKey) ?? "");
  if (!key)
    throw new Error(`${paths.publicKey} holds no key. The daemon writes it when it starts: \`receipts daemon start\`.`);
  await print(pemOf(key).trimEnd());
}

async function rotate(): Promise<void> {
  const paths = homePaths();
  if (!existsSync(paths.store)) throw new Error(nothingRecorded(paths));
  const { sequence, key } = await withDaemon(paths, () => command<Rotated>(paths, "rotate"));
  await print(`Receipt ${sequence} hands over to ${key}.`, "Verifiers keep the key that they have pinned.");
  if (cosignedCheckpoints(paths).length > 0)
    await print("Your witnesses need the new key: `receipts key show --vkey`.");
}

async function recipient({ file }: { file: string }): Promise<void> {
  const { pem, recipient: publicKey } = (await import("../../daemon/prepare/seal.ts")).createRecipient();
  try {
    writeFileSync(file, pem, { mode: 0o600, flag: "wx", flush: true });
  } catch (error) {
    throw new InputError(`${file} can't be created (${codeOf(error)}). Name a new file.`);
  }
  await print(`# The private key is in ${file}. Keep it off the audited machine, and add this to config.toml:`);
  await print("[details]", `recipient = "${publicKey}"`);
}

export const group: Group = "prove";

export default defineCommand({
  command: "key",
  describe: "Show or rotate the signing key, or make a key for sealed details",
  builder: (yargs) =>
    yargs
      .command(
        "show",
        "Print the public key that a verifier pins: the chain's first",
        (inner: Argv) =>
          inner.options({ vkey: { type: "boolean", describe: "Print the key in force, as a witness registers it" } }),
        show,
      )
      .command("rotate", "Hand the chain over to a new signing key, and delete the old one", {}, rotate)
      .command(
        "recipient <file>",
        "Make a key pair for sealing details, with the private key in a new file",
        (inner: Argv) => inner.positional("file", { type: "string", demandOption: true }),
        recipient,
      )
      .demandCommand(1, "Name one of show, rotate and recipient.")
      .example("$0 key show > signer.pem", "Later: receipts verify --key signer.pem"),
  handler() {},
});
