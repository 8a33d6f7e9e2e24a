import { readCollection } from "./collections.ts";
import { LIMITS } from "./limits.ts";
import { emptyAt, readLiteral } from "./literals.ts";
import type { SecretName } from "./names.ts";
import { looksOpaque } from "./randomness.ts";
import type { Rule, Scan } from "./scan.ts";
import { isPlaceholder } from "./secret-values.ts";
import { withWrappedLines } from "./wrapped-lines.ts";

/** The data of a Kubernetes Secret, where every member is secret whatever its key. */
export const SECRET_DATA: SecretName = { kind: "secret", confidence: "certain", plain: "", coversAll: true };

/** An `apiVersion` on the next line is the manifest's own, and no boundary. */
const KIND = /kind"?: ?"?Secret(?![\w-])(?:\r?\n[ +-]{0,16}apiVersion)?/y;
const BOUNDARY = /^[ +-]?---|^[ +-]{0,16}"?apiVersion"?:/gm;
const DATA = /^([+-]? {0,16})(?:data|stringData):\r?$|"(?:data|stringData)": ?(?=\{)/gm;
const LINE = /\r?\n([+-]? {0,40})([^\r\n]*)/y;
const ENTRY_KEY = /["']?[\w.-]{1,253}["']?: +/y;
const BLOCK_INDICATOR = /[|>][+-]?(?=\r?\n)/y;

function readEntry(scan: Scan, at: number): void {
  const valueAt = scan.skip(ENTRY_KEY, at);
  if (valueAt === at) return;
  const blockAt = scan.skip(BLOCK_INDICATOR, valueAt);
  const first = blockAt > valueAt ? emptyAt(blockAt) : readLiteral(scan, valueAt);
  const { start, end, value } = withWrappedLines(scan, first ?? emptyAt(valueAt), false);
  if ((looksOpaque(value) || /^[\w+/]{4,64}={0,2}$/.test(value)) && !isPlaceholder(value)) {
    scan.add(start, end, SECRET_DATA.kind, value);
  }
}

/** At any depth, since an entry's block may be a file of settings. */
function readEntries(scan: Scan, from: number, outerIndent: number): void {
  let position = from;
  for (let line = scan.match(LINE, position); line; line = scan.match(LINE, position)) {
    const [whole, { length: indent } = "", rest = ""] = line;
    position += whole.length;
    if (rest === "" || rest.startsWith("#")) continue;
    if (indent <= outerIndent) return;
    readEntry(scan, position - rest.length);
  }
}

/** `kubectl` prints the data before the kind, and people write it after: the whole manifest is searched. */
export const KUBERNETES_RULE: Rule = {
  anchors: ["kind: Secret", 'kind": "Secret', 'kind":"Secret'],
  read(scan, at) {
    if (!scan.has(KIND, at)) return at;
    const earliest = Math.max(scan.manifestReadUntil, at - LIMITS.manifest);
    const start = earliest + ([...scan.text.slice(earliest, at).matchAll(BOUNDARY)].at(-1)?.index ?? 0);
    const kindEnd = KIND.lastIndex;
    const after = scan.text.slice(kindEnd, kindEnd + LIMITS.manifest);
    const boundary = after.search(BOUNDARY);
    const end = kindEnd + (boundary < 0 ? after.length : boundary);
    for (const { 0: heading, 1: indent, index } of scan.text.slice(start, end).matchAll(DATA)) {
      const dataAt = start + index + heading.trimEnd().length;
      if (indent === undefined) readCollection(scan, start + index + heading.length, SECRET_DATA, '"');
      else readEntries(scan, dataAt, indent.length);
    }
    scan.manifestReadUntil = end;
    return end;
  },
};
