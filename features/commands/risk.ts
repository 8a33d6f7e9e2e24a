// The format has every shell command signed as high risk, and lets no receipt say less. So views work out their own.
import type { Invocation } from "../../daemon/policy/shell/invocation.ts";
import { onlyReads } from "../../daemon/prepare/writing-programs.ts";
import { highestOf, type Risk, riskOfFacts } from "../../receipt/taxonomy.ts";
import type { RiskLevel } from "../../receipt/types.ts";
import type { Call } from "../../store/views/fold.ts";
import { readingsOf } from "./invocations.ts";

function riskOfProgram(invocation: Invocation): Risk {
  const { program, args, elevated, writes } = invocation;
  if (elevated) return { level: "high", reason: "it runs as another user" };
  if (program === "rm" && args.some((word) => /^-[a-z]*r|^--recursive/i.test(word)))
    return { level: "high", reason: "it deletes whole folders" };
  const isReader = onlyReads(invocation) && writes.every(({ path }) => path === "/dev/null");
  return isReader ? { level: "low", reason: "it only reads" } : { level: "medium", reason: "it can change files" };
}

function risksOfCommands(call: Call): Risk[] {
  const readings = readingsOf(call);
  if (readings.length === 0 || readings.some(({ problem }) => problem !== undefined))
    return [{ level: "high", reason: "what it runs is not known" }];
  return [
    ...(call.egress ? [{ level: "medium", reason: "it uses the network" } as const] : []),
    ...readings.flatMap(({ invocations }) => invocations.map(riskOfProgram)),
    { level: "low", reason: "it only reads" },
  ];
}

/** `signed` is what a receipt of the call says. */
export function riskOf(call: Call, signed: RiskLevel): Risk {
  const isShell = call.kinds?.includes("shell") === true;
  const shown: Risk[] = call.secrets ? [{ level: "medium", reason: "a secret was in it" }] : [];
  return highestOf([...riskOfFacts(call), ...shown, ...(isShell ? risksOfCommands(call) : [{ level: signed }])]);
}
