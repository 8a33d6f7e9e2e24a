import { isConfirmed } from "../../common/confirm.ts";
import { InputError } from "../../common/errors.ts";
import { columns, jsonLine, print, printable } from "../../common/terminal.ts";
import { homePaths } from "../../emitter-sdk/paths.ts";
import { READ_ONLY } from "../../features/lessons/limits.ts";
import { type Project, placeholderAdvice, readProject } from "../../features/lessons/project/project.ts";
import { currentRoot, PROJECT_FILE } from "../../features/lessons/project/root.ts";
import { ProjectState } from "../../features/lessons/project/state.ts";
import { defineCommand } from "../command.ts";
import type { Group } from "../help.ts";

function descriptionOf({ root, settings }: Project): string[] {
  const { verifier, sandbox, env, timeout_seconds: seconds } = settings;
  const rows = columns([
    ["Project", printable(root)],
    ["Verifier", jsonLine(verifier)],
    ["Sandbox", sandbox.length > 0 ? jsonLine(sandbox) : "none"],
    ["Environment", ["paths and locale", ...env].join(", ")],
    ["Time limit", `${seconds} seconds`],
  ]);
  const exempt = (["tools", "commands"] as const).flatMap((kind) =>
    settings[`read_only_${kind}`].filter((name) => !READ_ONLY[kind].includes(name)),
  );
  return [
    ...rows,
    ...(exempt.length > 0 ? [`Also taken as read-only: ${jsonLine(exempt)}`] : []),
    "",
    "The verifier will run each time that a turn which changed something stops. It runs code that the agent wrote,",
    "as you, and outside the agent's permissions: no permission rule or sandbox of the agent's applies to it.",
    `Trust is for this folder and this exact ${PROJECT_FILE}. Any edit of that file withdraws it.`,
  ];
}

function agrees(): Promise<boolean> {
  if (process.stdin.isTTY) return isConfirmed("Trust it? [y/N] ");
  throw new InputError("Nothing is trusted: there is no terminal to ask at. Run this in one, or add --yes.");
}

export const group: Group = "learn";

export default defineCommand({
  command: "trust",
  describe: "Allow this project's verifier to run",
  builder: (yargs) =>
    yargs
      .options({
        yes: { type: "boolean", describe: "Agree without being asked" },
        revoke: { type: "boolean", describe: "Withdraw the trust", conflicts: "yes" },
      })
      .example("$0 trust", "In the project, after `receipts setup --lessons`"),
  async handler({ yes, revoke }) {
    const root = currentRoot();
    const state = new ProjectState(homePaths(), root);
    if (revoke) {
      state.distrust();
      return print(printable(`The verifier of ${root} will not run.`));
    }
    const project = readProject(root);
    if (project.settings.verifier.length === 0) throw new InputError(placeholderAdvice(project));
    await print(...descriptionOf(project));
    if (!yes && !(await agrees())) throw new Error("Nothing is trusted.");
    await state.trust(project);
    await print("Trusted.");
  },
});
