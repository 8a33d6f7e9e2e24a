import { readNamedFile } from "../../common/files.ts";
import { columns, jsonBlock, print, printable } from "../../common/terminal.ts";
import { localTime } from "../../common/time.ts";
import { riskOf } from "../../features/commands/index.ts";
import type { Risk } from "../../receipt/taxonomy.ts";
import { type Content, type Details, type Entry, sequenceOf } from "../../receipt/types.ts";
import { contentOf } from "../../store/content.ts";
import { entryAt, withDetailsChecked } from "../../store/entries.ts";
import { callsAt } from "../../store/views/calls.ts";
import { remarksOn, standingOf, summaryOf } from "../../store/views/describe.ts";
import type { Call } from "../../store/views/fold.ts";
import { checkShown, defineCommand, withStore } from "../command.ts";
import type { Group } from "../help.ts";
import { JSON_OPTION, textOption, wholeNumber } from "../options.ts";

async function opened<Layer extends Details | Content>(layer: Layer, keyFile: string | undefined): Promise<Layer> {
  if (!layer.sealed || keyFile === undefined) return layer;
  const [{ unseal }, pem] = [await import("../../daemon/prepare/seal.ts"), readNamedFile(keyFile)];
  const text = await unseal(layer.sealed, pem).catch(() => {
    throw new Error(`${keyFile} is not the private key that these details were sealed for.`);
  });
  return { ...JSON.parse(text), marks: layer.marks };
}

function describeContent({ receipt }: Entry, content: Content | undefined): string[] {
  if (!content) return receipt.issuer.runtime.content_hash ? ["", "Its content has expired, or was erased."] : [];
  return content.sealed ? [] : ["", jsonBlock({ ...content, salt: undefined })];
}

function describeDetails({ receipt, details }: Entry): string[] {
  if (!details) return receipt.issuer.runtime.details_hash ? ["", "Its details were erased."] : [];
  if (details.sealed) return ["", "Its details are sealed. Give the recipient's private key with --key."];
  const { salt: _salt, marks, ...content } = details;
  return [
    "",
    jsonBlock({
      ...content,
      redacted: marks?.secrets?.map(({ kind, place, variable }) => `${kind} in ${variable ?? place}`),
    }),
  ];
}

function describeReceipt({ receipt }: Entry, call: Call | undefined): string[] {
  const { action, outcome, correlation_id: callId } = receipt.credentialSubject;
  const { runtime, session_id: session } = receipt.issuer;
  const risk: Risk = call ? riskOf(call, action.risk_level) : { level: action.risk_level };
  const peer = action.peer_credential;
  const rows: [string, string | undefined][] = [
    ["Receipt", `${sequenceOf(receipt)}`],
    ["Time", localTime(action.timestamp)],
    ["Event", `${runtime.event}, on the ${runtime.channel} channel`],
    ["Agent", call?.agent],
    ["Tool", runtime.tool_name],
    ["Action", action.type],
    ["Risk", [risk.level, risk.reason].filter(Boolean).join(": ")],
    ["Status", [outcome.status, runtime.ending, runtime.cause].filter((word) => word !== undefined).join(", ")],
    ["Session", session && `${session} (its receipt ${runtime.session_count})`],
    ["Call", callId && call && `${callId}: ${standingOf(call)}, in receipts ${call.sequences.join(", ")}`],
    ["Says", call && (call.missed || call.erased || call.damage) && summaryOf(call)],
    ["Remarks", call && remarksOn(call).join("; ")],
    ["Sent by", peer && `process ${peer.pid} of user ${peer.uid}`],
  ];
  return columns(rows.flatMap(([name, value]) => (value ? [[name, printable(value)]] : [])));
}

export const group: Group = "read";

export default defineCommand({
  command: "show <sequence>",
  describe: "Show one receipt and its details",
  builder: (yargs) =>
    yargs
      .positional("sequence", { type: "number", demandOption: true, coerce: wholeNumber("The sequence") })
      .options({ key: textOption("The recipient's private key, to open sealed details"), json: JSON_OPTION })
      .example("$0 show 42 --json", "The signed receipt and its details"),
  handler: ({ sequence, key, json }) =>
    withStore(async (database, paths) => {
      const stored = await entryAt(database, sequence);
      if (!stored) throw new Error(`There is no receipt ${sequence}. See \`receipts list\`.`);
      withDetailsChecked([stored]);
      const [call] = await callsAt(database, [sequence]);
      await checkShown(paths, { sequences: call?.sequences ?? [sequence] });
      const entry = { receipt: stored.receipt, details: stored.details && (await opened(stored.details, key)) };
      const kept = (await contentOf(database, [stored.receipt])).get(sequence);
      const content = kept && (await opened(kept, key));
      if (json) return print(jsonBlock({ ...entry, content }));
      await print(...describeReceipt(entry, call), ...describeDetails(entry), ...describeContent(entry, content));
    }),
});
