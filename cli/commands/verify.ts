import { InputError } from "../../common/errors.ts";
import { counted, jsonLine, Progress, print } from "../../common/terminal.ts";
import { homePaths } from "../../emitter-sdk/paths.ts";
import { unsignedNotes } from "../../features/gaps/journal.ts";
import { readKey } from "../../features/keys/public-key.ts";
import type { CommitVerification } from "../../features/review/index.ts";
import { auditHome, describeVerification, readCheckpoint, verifyFile } from "../../features/verify/index.ts";
import { cosignedCheckpoints } from "../../features/witnesses/cosigned.ts";
import { Flaw } from "../../receipt/flaw.ts";
import { withFlaw } from "../../receipt/verifier.ts";
import { parseWitnessKey, type WitnessKey } from "../../receipt/witnesses.ts";
import { defineCommand } from "../command.ts";
import type { Group } from "../help.ts";
import { JSON_OPTION, textOption, textsOption } from "../options.ts";

function readWitnessKey(text: string): WitnessKey {
  const key = parseWitnessKey(text);
  if (!key) throw new InputError("--witness takes a witness's key as its operator publishes it: NAME+ID+KEY.");
  return key;
}

async function describe(
  result: CommitVerification,
  { commits, markdown }: { commits?: string; markdown?: boolean },
): Promise<string[]> {
  if (commits === undefined) return describeVerification(result);
  const { outlineOfReview } = await import("../../features/review/index.ts");
  const { inMarkdown, inTerminal } = await import("../../features/report/index.ts");
  return (markdown ? inMarkdown : inTerminal)(outlineOfReview(result));
}

export const group: Group = "prove";

export default defineCommand({
  command: "verify [file]",
  describe: "Check that no receipt was changed, added or removed",
  builder: (yargs) =>
    yargs
      .positional("file", { type: "string", describe: "A bundle, or any producer's receipts. Default: the store" })
      .nargs("file", 1)
      .options({
        key: textOption("The signer's first public key, as a PEM file"),
        checkpoint: textsOption("A saved checkpoint that the chain must extend"),
        witness: textsOption("A witness's key, as NAME+ID+KEY. It must have cosigned the history"),
        full: { type: "boolean", describe: "Also check every signature and link, and the tables that views filter by" },
        gaps: { type: "boolean", default: true, describe: "Accept gaps. With --no-gaps, a missed event fails it" },
        commits: textOption("In a clone: say whether the file accounts for this range, such as main..HEAD"),
        "require-recorded": { type: "boolean", describe: "Fail unless each changed file is exactly as recorded" },
        "require-check": { type: "boolean", describe: "Fail unless a check passed on exactly the last tree" },
        markdown: { type: "boolean", conflicts: "json", describe: "Print Markdown, for a pull request" },
        json: JSON_OPTION,
      })
      .example("$0 verify", "Notice any changed byte in the store")
      .example("$0 verify --checkpoint monday.txt", "Also notice a rollback")
      .example("$0 verify receipts.jsonl --key signer.pem", "Check an export")
      .example("$0 verify job.jsonl --key team.pem --commits main..HEAD --require-recorded", "A merge gate"),
  async handler({ file, key: keyFile, checkpoint = [], witness, full, gaps, json, ...review }) {
    if (review.commits === undefined && (review.requireRecorded || review.requireCheck || review.markdown))
      throw new InputError("--require-recorded, --require-check and --markdown need --commits RANGE.");
    const progress = new Progress();
    const paths = homePaths();
    const cosigned = witness && file === undefined ? cosignedCheckpoints(paths) : [];
    const options = {
      key: keyFile === undefined ? undefined : readKey(keyFile),
      checkpoints: [...checkpoint.map(readCheckpoint), ...cosigned],
      witnesses: witness?.map(readWitnessKey),
      onProgress: (done: number, total?: number): void =>
        progress.show(`Verifying: ${counted(done, "receipt")}${total ? `, ${Math.floor((100 * done) / total)}%` : ""}`),
    };
    async function verify({ commits: range, requireRecorded, requireCheck } = review): Promise<CommitVerification> {
      if (range === undefined)
        return file === undefined ? auditHome(paths, { ...options, full }) : verifyFile(file, options);
      if (file === undefined)
        throw new InputError("--commits needs a file. Make one with `receipts bundle --commits`.");
      const { verifyCommits } = await import("../../features/review/index.ts");
      const required = { recorded: requireRecorded, check: requireCheck };
      return verifyCommits({ file, folder: process.cwd(), range, required, paths }, options);
    }
    let result: CommitVerification = await verify().finally(() => progress.clear());

    const unsigned = file === undefined ? unsignedNotes(paths) : 0;
    if (unsigned > 0)
      result.notes.push(`${counted(unsigned, "more gap")} in the journal, which the daemon has yet to sign.`);
    if (result.valid && !gaps && result.gaps + unsigned > 0) {
      result = withFlaw(result, new Flaw("gaps", "The chain holds, but events were missed, and --no-gaps was given."));
    }
    if (!result.valid) process.exitCode = 1;
    await print(...(json ? [jsonLine(result)] : await describe(result, review)));
  },
});
