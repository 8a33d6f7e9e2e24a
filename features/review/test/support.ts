import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Test } from "tap";
import { pathsOf } from "../../../emitter-sdk/paths.ts";
import { keyFromPem } from "../../../receipt/public-key.ts";
import { CLI, run } from "../../../test-support/home.ts";
import { type AgentSession, aMomentLater, Project, recordingHome } from "../../../test-support/project.ts";
import { verifyCommits } from "../index.ts";

export const LINES = Array.from({ length: 30 }, (_, at) => `line ${at + 1}\n`).join("");

/** One home for all of a file's tests, each of which has a project of its own, on the branch `work`. */
export async function reviewing(t: Test) {
  const home = await recordingHome(t);
  const [pem, file] = [(await home.cli("key", "show")).stdout, join(home.folder, "evidence.json")];
  const pemFile = join(home.folder, "signer.pem");
  writeFileSync(pemFile, pem);
  let projects = 0;

  async function begin() {
    const files = { "a.txt": LINES, "b.txt": "b\n", "c.txt": "c\n", "test.sh": "! grep -q bug a.txt\n" };
    const project = Project.with(home, { ...files, name: `${++projects}` });
    project.sh("git checkout -qb work");
    await aMomentLater();
    return { project, agent: await project.session() };
  }

  /** Between two turns. */
  async function byHand(agent: AgentSession, command: string) {
    await agent.stop();
    await aMomentLater();
    agent.project.sh(command);
    await aMomentLater();
    await agent.prompt("Go on");
  }

  async function bundle(project: Project, range = "main..work") {
    const { code, stderr } = await project.cli("bundle", "--commits", range, "--output", file);
    if (code !== 0) throw new Error(stderr);
  }

  /** A clone with none of the commits that were rewritten. */
  function cloneOf(project: Project, options = "") {
    const clone = new Project(home);
    clone.sh(`git clone -q --bare --no-local ${options} file://${project.root} .`);
    return clone;
  }

  /** Of the last bundle, in a fresh clone. `files` has each file's problem, or how it is recorded. */
  async function review(project: Project, range = "main..work", required: object = { recorded: true }) {
    const request = { file, folder: cloneOf(project).root, range, required, paths: pathsOf(join(home.folder, "no")) };
    const { valid, flaw, review } = await verifyCommits(request, { key: keyFromPem(pem) });
    if (!review) throw new Error(flaw?.message);
    const files = review.files.map(({ path, problem, rebased }) => [path, problem ?? (rebased ? "rebased" : "exact")]);
    return { ...review, valid, files: Object.fromEntries(files) };
  }

  async function judge(project: Project, range?: string) {
    await bundle(project, range);
    const { valid, files } = await review(project, range);
    return [valid, files];
  }

  /** `receipts verify` of the last bundle, by someone with no home. */
  const stranger = (clone: Project, ...args: string[]) =>
    run([process.execPath, CLI, "verify", file, ...args], {
      cwd: clone.root,
      env: { ...home.env, RECEIPTS_HOME: join(home.folder, "no") },
    });

  return { home, file, pemFile, begin, byHand, bundle, cloneOf, review, judge, stranger };
}
