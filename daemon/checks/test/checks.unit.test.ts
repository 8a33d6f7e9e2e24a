import t from "tap";
import { parseConfig } from "../../config/parse.ts";
import { redact } from "../../prepare/redact.ts";
import { settingsOf } from "../../prepare/settings.ts";
import { checksIn } from "../exit-status.ts";

const lines = (text: string) => text.trim().split(/\s*\n\s*/);

t.test("checks are told from other commands", async (t) => {
  const kinds = {
    test: `npm test
      npm t -- --grep x
      CI=1 npm run -s test:unit
      pnpm --filter web test
      yarn workspace web test
      yarn jest src
      npx vitest run
      node --test
      node test.js
      python3 -m pytest -x
      uv run pytest
      python manage.py test
      timeout 60 go test ./...
      cargo +nightly test
      make -j4 check
      ./gradlew :app:testDebugUnitTest
      mvn clean verify
      bundle exec rspec
      ./scripts/run-tests.sh
      bash -lc 'cd web && npm test'`,
    build: `npm run build
      make
      make -j 4 -C src
      cargo build --release
      npx tsc -p .
      cmake --build out`,
    lint: `npm run lint
      npm run typecheck
      tsc --noEmit
      ruff check .
      cargo clippy
      go vet ./...
      prettier --check .`,
    none: `npm ci
      npm install jest
      npm run dev
      npm run test:watch
      npm test -- --help
      pytest --collect-only
      make -n test
      make clean
      test -f a.txt
      echo npm test
      git commit -m "npm test"
      cat test.js
      grep -r test .
      go get test
      prettier --write .
      node -e 'test()'
      node contest.js
      command -v pytest`,
  };
  for (const [kind, commands] of Object.entries(kinds))
    for (const command of lines(commands)) t.equal(checksIn(command)?.kinds.join() ?? "none", kind, command);
});

t.test("an exit status shows a check's result only where nothing can hide it", async (t) => {
  const shows = {
    "pass, failure": `npm test
      cd web && npm test 2>&1
      cd web || exit 1; npm test > out.log
      npm run build && npm test && echo ok
      npm test || { echo failed; exit 1; }
      set -o pipefail; npm test | tail -5
      set -e; npm run lint; npm test; echo done
      (cd web; time npm test)
      bash -eo pipefail -c 'npm test | tee log'
      yes | npm test`,
    pass: `npm test && git commit -am x
      set -o pipefail; npm test | grep ok`,
    failure: `npm run lint; npm test
      true || npm test
      npm run lint | tail && npm test`,
    nothing: `npm test | tail
      npm test 2>&1 | head -20
      npm test || true
      npm test || echo failed
      npm test && echo ok || echo failed
      npm test; echo "exit $?"
      npm test &
      ! npm test
      if npm test; then echo ok; fi
      echo $(npm test)
      echo "$(npm test)"
      cat <(npm test)
      for n in 1 2; do npm test; done
      exit 0; npm test
      npm() { true; }; npm test
      trap 'exit 0' EXIT; npm test
      set -o pipefail; set +o pipefail; npm test | tail
      set -o pipefail; sh -c 'npm test | tail'
      (set -o pipefail); npm test | tail
      false && set -o pipefail; npm test | tail
      set -e; npm test && echo ok; echo done
      set -e; (npm test; true) && echo ok
      ls | xargs npm test`,
  };
  for (const [expected, commands] of Object.entries(shows)) {
    for (const command of lines(commands)) {
      const { showsPass, showsFailure } = checksIn(command) ?? { showsPass: "no check" };
      t.equal(
        [showsPass && "pass", showsFailure && "failure"].filter(Boolean).join(", ") || "nothing",
        expected,
        command,
      );
    }
  }
  t.equal(checksIn(`${"$(".repeat(5000)}npm test${")".repeat(5000)}`), undefined);
});

t.test("a call that can't write needs no look", async (t) => {
  const settings = settingsOf({ config: parseConfig("", ""), fingerprintKey: Buffer.alloc(32), home: "/receipts" });
  const scopeOf = (command: string) =>
    redact(
      {
        role: "start",
        channel: "a",
        name: "b",
        status: "pending",
        cwd: "/p",
        actions: [{ kind: "shell", command }],
      },
      settings,
    ).prepared.writes;
  const readers = `ls -la | head; git status && git -C x log
    cat a 2>/dev/null | sed -n 1,5p | sort | awk '{print $1}'
    find . -name x -exec grep y {} +
    bash -c 'echo hi'`;
  const writers = `echo a > b
    sed -Ei s/a/b/ c
    sed 's/a/b/w out' c
    sort -o a b
    find . -delete
    find . -exec rm {} +
    echo $(touch a)
    ./cat a
    bash script
    curl x | sh
    $EDITOR a
    git commit
    echo "a`;
  for (const command of lines(readers)) t.equal(scopeOf(command), undefined, command);
  for (const command of lines(writers)) t.match(scopeOf(command), { folders: ["/p"] }, command);
  t.match(scopeOf("cd ../q && sed -i 1d a ~/b; git -C r stash pop"), {
    folders: ["/p", "/q", "/q/r"],
    paths: ["/q/1d", "/q/a", "~/b"],
    restores: true,
  });
  for (const command of ["git checkout -b new", "git reset HEAD~", "git restore --staged a"])
    t.notOk(scopeOf(command)!.restores, command);
});
