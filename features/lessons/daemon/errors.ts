// What makes two failures the same error.
import { stripVTControlCharacters } from "node:util";
import { sha256 } from "../../../receipt/primitives.ts";

const TELLING_LINES = 4;

/** The program was asked for something that is not there, or in a way that it does not know. */
export const MISUSE =
  /not found|no such|no rule|missing|unknown|unrecogni[sz]ed|unsupported|invalid|illegal|can(?:'t|not) (?:find|open)|did you mean|does not exist/i;
const TROUBLE = /error|\berr\b|fail|fatal|exception|panic|denied|refused|cannot|unable|not ok|[✖✕×]/i;
/** Frames of a stack, and lines that every failure of a runner has. */
const FILLER =
  /^(?:Exit code \d+$|at |npm (?:error|ERR!)(?:$| A complete log| To see| +npm run$)|Node\.js v|throw |\^)/;

/** What differs between two meetings with one error, and what stands for it. */
const INCIDENTALS: readonly [RegExp, string][] = [
  [/…\[cut: \d+ characters in all\]…?/g, " "],
  [/\d{4}-\d\d-\d\d(?:[T ][\d:_.]+Z?)?/g, "TIME"],
  [/\b(?:0x[\da-f]+|(?=[a-f]*\d)[\da-f]{7,}(?:-[\da-f]{4,})*)\b/gi, "ID"],
  [/(?:\/private)?\/(?:tmp|var\/folders\/[^/\s]+\/[^/\s]+\/T)\/[^/\s'":]+/g, "TEMPORARY"],
  [/\b\d+(?:\.\d+)? ?(?:[mµn]?s|seconds?)\b/g, "DURATION"],
  [/(?<=:|\bline |\bpid |\bprocess )\d+|\(\d+,\d+\)/gi, "N"],
  [/\s+/g, " "],
];

/** The lines that say what went wrong, or else the last ones. */
export function tellingLinesOf(error: string): string[] {
  const lines = stripVTControlCharacters(error)
    .split(/[\r\n]+/)
    .map((line) => line.trim())
    .filter((line) => line !== "" && !FILLER.test(line));
  const telling = lines.filter((line) => MISUSE.test(line) || TROUBLE.test(line));
  return telling.length > 0 ? telling.slice(0, TELLING_LINES) : lines.slice(-TELLING_LINES);
}

/** `program` is what the command runs. An error of few words could be anyone's, so then the whole command counts. */
export function signatureOf(command: string, program: string, error: string): string {
  const said = INCIDENTALS.reduce(
    (text, [pattern, mark]) => text.replace(pattern, mark),
    tellingLinesOf(error).join("\n"),
  );
  const isDistinctive = (said.match(/\p{L}{2,}/gu) ?? []).length >= 4;
  return sha256(JSON.stringify([isDistinctive ? program : command.trim(), said])).slice(0, 32);
}
