import { User } from "../../test/support.ts";

export async function problemsOf(user) {
  const { code, stdout } = await user.cli("doctor", "--json");
  const problems = JSON.parse(stdout).findings.filter(({ level, check }) => level !== "ok" && check !== "disk");
  return { code, problems, checks: problems.map(({ check }) => check) };
}

export async function setUp(t) {
  const user = new User(t);
  await user.setup();
  return user;
}
