import { existsSync } from "node:fs";
import { hostname } from "node:os";
import { parse } from "node:path";
import type { Argv } from "yargs";
import { InputError } from "../../common/errors.ts";
import { readIfPresent, readNamedFile } from "../../common/files.ts";
import { print, printable } from "../../common/terminal.ts";
import { command, withDaemon } from "../../daemon/lifecycle/process.ts";
import { LIMITS } from "../../emitter-sdk/limits.ts";
import { homePaths } from "../../emitter-sdk/paths.ts";
import { currentVerifierKey } from "../../features/keys/current-key.ts";
import { createTeamKey, type Rotated, readKey, readTeamKey, writePrivateKey } from "../../features/keys/index.ts";
import { cosignedCheckpoints } from "../../features/witnesses/cosigned.ts";
import { didOf, keyFromPem, pemOf } from "../../receipt/public-key.ts";
import { parseVouch, signVouch, subjectOf } from "../../receipt/vouch.ts";
import { defineCommand, nothingRecorded, withStore } from "../command.ts";
import type { Group } from "../help.ts";
import { textOption } from "../options.ts";

function firstKey(): Uint8Array {
  const paths = homePaths();
  const key = keyFromPem(readIfPresent(paths.publicKey) ?? "");
  if (!key)
    throw new Error(`${paths.publicKey} holds no key. The daemon writes it when it starts: \`receipts daemon start\`.`);
  return key;
}

async function show({ vkey }: { vkey?: boolean }): Promise<void> {
  await print(vkey ? await withStore(currentVerifierKey) : pemOf(firstKey()).trimEnd());
}

async function create({ file }: { file: string }): Promise<void> {
  await print(pemOf(createTeamKey(file)).trimEnd());
  process.stderr.write(
    printable(`The private key is in ${file}: keep it secret. Reviewers pin the public one.`) + "\n",
  );
}

async function attach(text: string, source: string): Promise<void> {
  const vouch = parseVouch(text);
  if (!vouch) throw new InputError(`${source} is not a vouch as \`receipts key vouch\` prints it, or it was edited.`);
  const paths = homePaths();
  if (!existsSync(paths.store)) throw new Error(nothingRecorded(paths));
  const { sequence } = await withDaemon(paths, () => command<{ sequence: number }>(paths, "vouch", { vouch: text }));
  await print(printable(`Receipt ${sequence} says that ${vouch.by} vouches for this chain as ${subjectOf(vouch)}.`));
}

async function vouch({ machine, key, name: given }: { machine?: string; key: string; name?: string }): Promise<void> {
  const name = (given ?? (machine === undefined ? hostname() : parse(machine).name)).trim();
  if (name === "" || name.length > LIMITS.nameLength)
    throw new InputError(`--name must have from 1 to ${LIMITS.nameLength} characters.`);
  const id = didOf(machine === undefined ? firstKey() : readKey(machine));
  const text = signVouch({ key: id, name, job: false, commit: "" }, readTeamKey(key));
  await (machine === undefined ? attach(text, "The vouch") : print(text.trimEnd()));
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
  writePrivateKey(file, pem);
  await print(`# The private key is in ${file}. Keep it off the audited machine, and add this to config.toml:`);
  await print("[details]", `recipient = "${publicKey}"`);
}

const withFile = (yargs: Argv): Argv<{ file: string }> =>
  yargs.positional("file", { type: "string", demandOption: true });

export const group: Group = "prove";

export default defineCommand({
  command: "key",
  describe: "Show or rotate the signing key, or make and use a team's key",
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
      .command("create <file>", "Make a team's key in a new file, and print its public half", withFile, create)
      .command(
        "vouch [machine]",
        "Have the team's key vouch for a machine's, so that reviewers pin only the team's",
        (inner: Argv) =>
          inner
            .positional("machine", { type: "string", describe: "What `key show` prints there. Default: this home" })
            .options({
              key: { ...textOption("The team's private key"), demandOption: true },
              name: textOption("The machine's name. Default: its file's, or this host's"),
            }),
        vouch,
      )
      .command("attach <file>", "Add to this chain what `key vouch` printed for it", withFile, ({ file }) =>
        attach(readNamedFile(file), file),
      )
      .command(
        "recipient <file>",
        "Make a key pair for sealing details, with the private key in a new file",
        withFile,
        recipient,
      )
      .demandCommand(1, "Name one of show, rotate, create, vouch, attach and recipient.")
      .example("$0 key show > signer.pem", "Later: receipts verify --key signer.pem")
      .example("$0 key create team.key > team.pem", "Once for a team")
      .example(
        "$0 key vouch ada.pem --key team.key > ada.vouch",
        "Then, on that machine: receipts key attach ada.vouch",
      ),
  handler() {},
});
