import { tmpdir } from "node:os";
import { noteQuestion } from "../../daemon/gate/repositories.ts";
import type { CallSummary } from "../../daemon/policy/classification.ts";
import { type Call, classifyCall } from "../../daemon/policy/classify/actions.ts";
import { summarise } from "../../daemon/policy/classify/summary.ts";
import { type Judgement, judge } from "../../daemon/policy/judge.ts";
import { Memory } from "../../daemon/policy/memory.ts";
import type { Questions, Repository, Surroundings } from "../../daemon/policy/surroundings.ts";
import { Workspace } from "../../daemon/policy/workspace.ts";
import { DEFAULT_SHELL } from "../../hosts/index.ts";
import { answerGate } from "../changes/index.ts";

export interface Explanation {
  call: Call;
  verdict: Judgement;
  /** Its verdict if it had been copied from a page. */
  ifTainted: Judgement;
}

function judgeAsCopied(summary: CallSummary, surroundings: Surroundings): Judgement {
  const memory = new Memory();
  memory.add(1, { seen: [summary.phrases, ...summary.findings.map(({ evidence }) => evidence)].flat().join("") });
  return { ...judge(summary, { memory, surroundings }), taint: undefined };
}

/** What a shell command would do in a new session, with the repositories that it asks about as they are now. */
export async function explainCommand(command: string, surroundings: Surroundings): Promise<Explanation> {
  const classifyWith = (repositoryOf: (path: string, withUnsaved?: boolean) => Repository): Call =>
    classifyCall(
      { tool: DEFAULT_SHELL, actions: [{ kind: "shell", command }] },
      new Workspace(surroundings, { repositoryOf, branchOf: (folder) => repositoryOf(folder).branch }),
    );
  const questions: Questions = { paths: [], unsaved: [] };
  classifyWith((path, withUnsaved) => {
    noteQuestion(questions, path, withUnsaved);
    return {};
  });
  const known = await answerGate(questions, tmpdir());
  const call = classifyWith((path) => known[path] ?? {});
  const summary = summarise(call);
  return {
    call,
    verdict: judge(summary, { memory: new Memory(), surroundings }),
    ifTainted: judgeAsCopied(summary, surroundings),
  };
}
