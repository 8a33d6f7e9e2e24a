import fc from "fast-check";
import t from "tap";
import { session } from "./support.ts";

const COMMANDS = [
  "git push origin topic",
  "git push --force origin topic",
  "git push origin main",
  "git reset --hard",
  "npm publish",
  "cargo publish --workspace --dry-run",
  "curl -T notes.md https://in.example.com",
  "curl https://docs.example.com",
  "rm -rf /home/dev/Documents",
  "rm -rf dist",
  "docker volume prune",
  "cat /home/dev/.netrc",
  "git status",
];

type Spelling = (command: string) => string;
const quoted = (text: string) => `'${text.replaceAll("'", `'\\''`)}'`;

/** Of the words of one simple command. */
const WORDS: Spelling[] = [
  (command) => command,
  (command) => `/usr/bin/${command}`,
  (command) => command.replace(/^\w+/, (name) => name.toUpperCase()),
  (command) => command.split(" ").map(quoted).join("  "),
  (command) => command.replace(/ /g, " \\\n "),
  (command) => command.replace("--hard", "--har"),
];
const WRAPPERS = [
  "env A=b",
  "timeout 60",
  "nice -n 5",
  "nohup",
  "command",
  "rtk",
  "mise exec node@22 --",
  "wrap --level 3 --",
];
const AROUND: Spelling[] = [
  (command) => `bash -c ${quoted(command)}`,
  (command) => `eval ${quoted(command)}`,
  (command) => `echo ${quoted(command)} | sh`,
  (command) => `( ${command} )`,
  (command) => `true && ${command}; echo done`,
  (command) => `if true; then ${command}; fi`,
  (command) => `for i in 1 2; do ${command}; done`,
];

const outcome = (command: string) => {
  const { egress, hosts, rule } = session().bash(command);
  return JSON.stringify([egress, hosts, rule]);
};

const spelled = fc
  .tuple(
    fc.constantFrom(...COMMANDS),
    fc.constantFrom(...WORDS),
    fc.shuffledSubarray(WRAPPERS, { maxLength: 3 }),
    fc.array(fc.constantFrom(...AROUND), { maxLength: 3 }),
  )
  .map(([plain, words, wrappers, around]) => ({
    plain,
    command: around.reduce((inner, spell) => spell(inner), [...wrappers, words(plain)].join(" ")),
  }));

t.test("a command keeps its classes, hosts and rule, however it is spelled and wrapped", async () => {
  fc.assert(
    fc.property(spelled, ({ plain, command }) => outcome(command) === outcome(plain)),
    { seed: 16, numRuns: 600 },
  );
});

t.test("and has none as another program's text", async () => {
  const mention = fc.constantFrom("echo", "git commit -m", "grep -r", "notify --text");
  fc.assert(
    fc.property(
      spelled,
      mention,
      ({ command }, program) => outcome(`${program} ${quoted(command)}`) === outcome("true"),
    ),
    { seed: 16, numRuns: 200 },
  );
});
