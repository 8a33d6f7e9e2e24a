// Takes a run from waiting to its `verification` receipt, and says in one line what came of it.
import { join } from "node:path";
import { counted } from "../../../common/terminal.ts";
import type { Paths } from "../../../emitter-sdk/paths.ts";
import type { Replies } from "../protocol.ts";
import type { Doubt } from "../records.ts";
import { ask } from "./ask.ts";
import { programsOf } from "./harness.ts";
import { type Project, placeholderAdvice } from "./project.ts";
import { projectIdOf } from "./project-id.ts";
import { PROJECT_FILE } from "./root.ts";
import { ProjectState } from "./state.ts";
import { surveyOf, wasProgram, weakeningOf } from "./survey.ts";
import { runVerifier } from "./verifier.ts";

export interface RunResult {
  hasPassed: boolean;
  line: string;
}

const DOUBTS: Record<Doubt, string> = {
  "tests-deleted": "tests or their checks were removed",
  "tests-skipped": "more tests are skipped than before",
  "verifier-edited": "the verifier or its settings were edited",
  unchecked: "the tests could not be compared with those before the run",
  overtaken: "the agent went on changing things while it ran",
  gap: "some of the run was not recorded",
};

const DISTRUST = {
  never: "this project is not trusted",
  edited: `${PROJECT_FILE} has changed since you trusted it`,
};

function afterword({ learned, confirmed, doubt }: Replies["lessons-verification"]): string {
  if (doubt) return ` Nothing is learned from it, since ${DOUBTS[doubt]}.`;
  const parts = [
    learned > 0 && `${counted(learned, "lesson")} learned`,
    confirmed > 0 && `${counted(confirmed, "lesson")} confirmed`,
  ];
  return learned + confirmed > 0 ? ` ${parts.filter(Boolean).join(", ")}.` : "";
}

/** Nothing where no run waits. With no `session`, the project's latest run that does is taken. */
export async function verifyRun(paths: Paths, project: Project, session?: string): Promise<RunResult | undefined> {
  const { root, settings } = project;
  const state = new ProjectState(paths, root);
  const trust = state.trustIn(project);
  const common = {
    project: await projectIdOf(paths, root),
    root,
    readOnly: { tools: settings.read_only_tools, commands: settings.read_only_commands },
  };
  const { ticket, taint } = await ask(paths, "lessons-waiting", { ...common, session, trustedAt: trust.time });
  if (!ticket) return undefined;

  const refusal = (reason: string): RunResult => ({ hasPassed: false, line: `The verifier did not run: ${reason}` });
  if (settings.verifier.length === 0) return refusal(placeholderAdvice(project));
  if (trust.state !== "trusted") return refusal(`${DISTRUST[trust.state]}. Run \`receipts trust\`.`);
  if (taint !== undefined) {
    return refusal(
      `a call wrote content from an untrusted source. See \`receipts show ${taint}\`, and if it is sound, run \`receipts trust\` again.`,
    );
  }

  const [baseline, survey] = [state.baselineOf(session ?? ticket.session), surveyOf(project)];
  // A program that the run itself created had nothing to be weakened from.
  const guarded = programsOf(project)
    .filter((path) => wasProgram(baseline, path))
    .map((path) => join(root, path));
  const { ending, ...outcome } = await runVerifier(project);
  const doubt = weakeningOf(baseline, survey);
  const reply = await ask(paths, "lessons-verification", {
    ...common,
    ...outcome,
    ticket,
    verifier: settings.verifier,
    guarded,
    doubt,
  });
  const hasPassed = outcome.result === "passed";
  // Later runs of the session answer for what a failed one did to the tests, and for any edit of the verifier.
  if (hasPassed && survey && reply.doubt !== "verifier-edited")
    await state.keepBaseline(session ?? ticket.session, survey);
  return {
    hasPassed,
    line: `The verifier \`${settings.verifier.join(" ")}\` ${ending} (receipt ${reply.sequence}).${afterword(reply)}`,
  };
}
