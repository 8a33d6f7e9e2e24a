import fc from "fast-check";
import t from "tap";
import { LIMITS } from "../limits.ts";
import { session } from "./support.ts";

t.test("a command line that would take without end to follow gets ask", async (t) => {
  const nested = (open: string, close: string, depth: number) => `${open.repeat(depth)}true${close.repeat(depth)}`;
  const commands = [
    "a".repeat(LIMITS.commandLength + 1),
    nested("$(", ")", 50_000),
    nested("echo $(", ")", 100),
    nested("( ", " )", 10_000),
    nested("$(case a in a) ", ";; esac)", 10_000),
    `${"for a in 1 2 3; do ".repeat(100)}[[ a ]]${"; done".repeat(100)}`,
    `a=xx; ${"a=$a$a; ".repeat(64)}`,
    `echo ${"{a,b}".repeat(64)}`,
    `echo x > f; ${"cat f >> f; ".repeat(64)}`,
    `f0() { :; }; ${Array.from({ length: 40 }, (_, at) => `f${at + 1}() { f${at}; f${at}; }; `).join("")}f40`,
    `${"eval ".repeat(1000)}true`,
    `${"sudo ".repeat(20_000)}true`,
    Array.from({ length: 1000 }, (_, at) => `cd d${at} && git status`).join("\n"),
    "true;".repeat(LIMITS.commands + 1),
  ];
  for (const command of commands) t.equal(session().bash(command).rule, "unparsed", command.slice(0, 40));
});

t.test("large commands of the kind that agents write are read to their end", async (t) => {
  const script = 'echo "step $(date +%s) in $(pwd)"\n'.repeat(500);
  const commands = [
    `cat > data.csv <<'E'\n${"2027-01-01,widget,(blue),12.50\n".repeat(7000)}E`,
    `git commit -m "$(cat <<'E'\n${"- Fix the user's (cached) name\n".repeat(3000)}E\n)"`,
    `cat > steps.sh <<'E'\n${script}E\nbash steps.sh`,
    `for a in {1,2,3} ${"x ".repeat(40)}; do for b in ${"y ".repeat(40)}; do for c in 1 2 3; do echo $a | wc; done; done; done`,
  ];
  for (const command of commands)
    t.equal(session().bash(`${command}\nnpm publish`).rule, "publish", command.slice(0, 40));
  for (const command of commands) t.equal(session().bash(command).rule, undefined, command.slice(0, 40));
});

const PIECES =
  `curl git push sudo bash -c eval rm -rf cat tee find -exec xargs -I npx python3 tar scp gh cd | ; && > >> < <<E $( ) \`
  " ' { } \\ $a \${a:- $@ ~ / .. - -- @ : = a=b https://a.example .env constructor __proto__ for in do done`.split(
    /\s+/,
  );

t.test("no text makes classifying fail", async () => {
  const text = fc
    .array(fc.tuple(fc.constantFrom(...PIECES), fc.constantFrom("", " ", " ", "\n")), { maxLength: 14 })
    .map((all) => all.flat().join(""));
  fc.assert(
    fc.property(text, (command) => session().bash(command).rule !== "unjudged"),
    { seed: 5, numRuns: 3000 },
  );
  const tool = fc.constantFrom("Bash", "Read", "Edit", "Write", "WebFetch", "mcp__a__send", "mcp__a__run", "Other");
  const input = fc.oneof(
    fc.jsonValue(),
    fc.dictionary(fc.constantFrom("command", "path", "url", "edits", "content", "file"), fc.jsonValue()),
  );
  fc.assert(
    fc.property(tool, input, (name, value) => session().start(name, value as any).rule !== "unjudged"),
    { seed: 5, numRuns: 1000 },
  );
});

t.test("quoted text is never taken for a command", async () => {
  const words = fc.array(fc.constantFrom(...PIECES.filter((piece) => piece !== "'"), "git push -f", "\n"), {
    maxLength: 12,
  });
  const isInert = (text: string[]) => {
    const { egress, rule } = session().bash(`git commit -m '${text.join(" ")}'`);
    return egress === undefined && rule === undefined;
  };
  fc.assert(fc.property(words, isInert), { seed: 5, numRuns: 1000 });
});
