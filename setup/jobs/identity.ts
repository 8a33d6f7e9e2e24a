import { randomBytes } from "node:crypto";
import { LIMITS } from "../../emitter-sdk/limits.ts";
import type { JobFacts } from "../../receipt/types.ts";
import { outputOf } from "../system-tools.ts";

/** The first system whose `sign` is set counts. The job's id is those of `id` that are set, with slashes between. */
const CI_SYSTEMS = [
  {
    sign: "GITHUB_RUN_ID",
    id: ["GITHUB_REPOSITORY", "GITHUB_RUN_ID", "GITHUB_RUN_ATTEMPT", "GITHUB_JOB"],
    commit: "GITHUB_SHA",
  },
  { sign: "CI_JOB_ID", id: ["CI_PROJECT_PATH", "CI_JOB_ID"], commit: "CI_COMMIT_SHA" },
  { sign: "BUILDKITE_JOB_ID", id: ["BUILDKITE_PIPELINE_SLUG", "BUILDKITE_JOB_ID"], commit: "BUILDKITE_COMMIT" },
  { sign: "CIRCLE_BUILD_NUM", id: ["CIRCLE_PROJECT_REPONAME", "CIRCLE_BUILD_NUM"], commit: "CIRCLE_SHA1" },
  {
    sign: "BITBUCKET_BUILD_NUMBER",
    id: ["BITBUCKET_REPO_FULL_NAME", "BITBUCKET_BUILD_NUMBER"],
    commit: "BITBUCKET_COMMIT",
  },
  { sign: "BUILD_BUILDID", id: ["SYSTEM_TEAMPROJECT", "BUILD_BUILDID"], commit: "BUILD_SOURCEVERSION" },
  { sign: "BUILD_NUMBER", id: ["JOB_NAME", "BUILD_NUMBER"], commit: "GIT_COMMIT" },
];

const COMMIT = /^[0-9a-f]{7,64}$/i;

/** Outside CI the id is made up. A commit that no variable gives is the one that is checked out. */
export function identifyJob(env: NodeJS.ProcessEnv): JobFacts {
  const system = CI_SYSTEMS.find(({ sign }) => env[sign]);
  const parts = system?.id.map((name) => env[name]).filter(Boolean) ?? ["local", randomBytes(6).toString("hex")];
  const named = system ? (env[system.commit] ?? "") : "";
  return {
    id: parts.join("/").slice(-LIMITS.nameLength).toWellFormed(),
    commit: COMMIT.test(named) ? named : outputOf("git", "rev-parse", "--verify", "--quiet", "HEAD"),
  };
}
