const TEST_FOLDER = /(?:^|\/)(?:tests?|specs?|__tests__|e2e|[^/]+\.(?:Unit|Integration)?Tests?)(?:\/|$)/;
const TEST_NAME = /(?:^|[/._-])(?:tests?|spec)[._-][^/]*$|Tests?\.[^/]+$/;

export const SOURCE_FILE = /\.(?:[cm]?[jt]sx?|py|go|rs|cs|fs|vb|java|kt|rb|php|swift|c|cc|cpp|exs?|sh|bash|bats|pl|t)$/;

/** By the conventions of the usual runners: a test's source, a folder of tests, or a pattern for them. `path` is relative. */
export function isTestPath(path: string): boolean {
  const name = path.slice(path.lastIndexOf("/") + 1);
  if (SOURCE_FILE.test(name) || name.endsWith("*")) return TEST_FOLDER.test(path) || TEST_NAME.test(name);
  return TEST_FOLDER.test(name);
}
