import { expect, test } from "vitest";
import { commitsMadeBy } from "../../../electron/catalog/facts/touches.ts";
import { filesNamedBy } from "../../../electron/sources/transcript/shell-files.ts";
import { stepsOf } from "../../../electron/sources/transcript/shell-steps.ts";
import { Transcript } from "../../../electron/sources/transcript/transcript.ts";

function ran(command, output, name = "Bash", header = {}) {
  const transcript = new Transcript("s");
  Object.assign(transcript.outline.header, header);
  const input = name === "exec" ? command : { command };
  transcript.addCall({ callId: "a", name, input, content: { text: "" } });
  transcript.notePrinted("a", () => output);
  return transcript.call("a")!;
}

const MADE = "[main 1111111] Fix cart\n 1 file changed\n";
const LOG = "1111111 Fix cart\n2222222 Older\n";
const HERE = `git commit -q -F - <<'EOF'\nFix cart\n\nIt's "done".\nEOF\n`;

test.each([
  ["git add . && git commit -m 'Fix cart' && git log --oneline", MADE + LOG, true],
  ['git -C "/my shop" -c a=b commit --amend --no-edit', MADE, true],
  [
    "GIT_EDITOR=true git rebase --continue 2>&1 | tail",
    "Rebasing\r[detached HEAD 1111111] Fix cart\r\n",
    true,
  ],
  ["bash -lc 'git cherry-pick 2222222'", MADE, true],
  ["git revert 2222222; git push", `${MADE}error: failed to push`, true],
  ['npm test && git commit -m "Fix cart"', `[main (root-commit) 3333333] init\n${MADE}`, true],
  [`${HERE}git log --oneline`, LOG, true],
  [`${HERE}git log -1`, "commit 1111111 (HEAD -> main)\nAuthor: A\nDate: B\n\n    Fix cart\n", true],
  ["git commit -q --amend --no-edit && git show --oneline HEAD", LOG, true],
  ['git commit -qm "Fix cart" && git rev-parse --short HEAD', "1111111\n", true],
  ["git merge fix && git log --oneline", `Merge made by the 'ort' strategy.\n${LOG}`, true],
  ["git merge fix && git log --oneline", `Updating 2222222..1111111\nFast-forward\n${LOG}`, false],
  ["git commit -q --amend --no-edit; git log --oneline", LOG, false],
  [`${HERE}git log --oneline`, `husky - pre-commit script failed\n${LOG}`, false],
  ["git checkout -B b 2222222 2>&1\ngit commit --amend --no-edit --quiet\ngit log --oneline -1", LOG, true],
  ["git checkout -B b 1111111a; git commit -q --amend --no-edit; git log --oneline", LOG, false],
  ["git checkout 2222222; git commit -q --amend --no-edit; git log --oneline", `error: no\n${LOG}`, false],
  ["git checkout 2222222 2>/dev/null; git commit -q --amend --no-edit; git log --oneline", LOG, false],
  ["git checkout 2222222 -- a.ts; git commit -q --amend --no-edit; git log --oneline", LOG, false],
  ["git checkout 2222222; git commit -q --amend --no-edit; git switch -; git log --oneline", LOG, false],
  ["git checkout 2222222; git commit -q --amend --no-edit; git log --oneline main", LOG, false],
  ["git commit -q -m @'\nFix cart\n\nIt's done.\n'@\ngit log --oneline", LOG, true],
  ["git commit -q -m @'\nNew\n'@\ngit log --oneline", LOG, false],
  ["git commit -qm New; git log --oneline", LOG, false],
  ["git log --oneline", LOG, false],
  ['git commit -am "New"', `${MADE}husky - pre-commit script failed (code 1)`, false],
  ["git commit -F msg", `${MADE}husky - pre-commit script failed (code 1)`, false],
  ['git diff --quiet || git commit -am "New"; cat ci.log', MADE, false],
  ["git commit -F msg; cat ci.log", `nothing to commit, working tree clean\n${MADE}`, false],
  ["git commit -F msg && git status", `${MADE}nothing to commit, working tree clean`, true],
  ["npm test && git commit -F msg", `[main (root-commit) 3333333] init\n${MADE}`, true],
  ['git commit -m "Fix $PART"', MADE, true],
  ['git commit -m "Fix cart"', "[main 1111111] Fix ca\nrt\n 1 file changed", true],
  ['git commit -m "Fix cart"', "[main 1111111] Fix\ncart\n 1 file changed", true],
  ["git commit -F msg && git tag -m Other v1", MADE, true],
  ["git pull && npm test", `Already up to date.\n${MADE}`, false],
  ["git commit -q -F msg && npm test", MADE, false],
  ["git diff --quiet || git commit -qa -F msg && git log --oneline", LOG, false],
  ["git commit -qm New && git log --oneline", LOG, false],
  ["git commit -q -F msg && git -C ../other log --oneline", LOG, false],
  ["git commit -q -F msg && git log -1 --format=%P", "1111111", false],
  ['rtk git commit -m "Fix cart"', "ok ✓ 1111111", true],
  ['rtk proxy git commit -m "Fix cart"', MADE, true],
  ['rtk git commit -m "Fix cart" && git push origin HEAD', "ok\n2222222..1111111  HEAD -> main", true],
  ['rtk git commit -m "Fix cart"; git push origin HEAD', "2222222..1111111  HEAD -> main", false],
  ['rtk git commit -m "Fix cart" && git push origin old', "ok\n2222222..1111111  old -> old", false],
  [`powershell.exe -NoProfile -Command 'git commit -m "Fix cart"'`, MADE, true],
  ['cmd /d /c git commit -m "Fix cart"', MADE, true],
  ["bash check.sh -c 'git commit'", MADE, false],
  ["git.exe commit -F msg", MADE, true],
  [`sed -i 's/cout << x/cout << y/' a.cpp\ngit commit -F msg`, MADE, true],
  [`python3 -c "\nprint(1<<n)\n" && git commit -F msg`, MADE, true],
  ["echo $((1<<n)) # a <<b\ngit commit -F msg", MADE, true],
  [`cat > a.md <<'END-OF-IT'\nIt's done\nEND-OF-IT\ngit commit -F msg`, MADE, true],
  [`echo "$(date)"; cat > a.sh <<'THE END'\ngit commit "a"\nTHE END\ncat old.log`, MADE, false],
  ...["losgelöster HEAD", "HEAD détachée", "đã rời khỏi HEAD", "分离头指针（根提交）"].map((head) => [
    'git commit -m "Fix cart"',
    `[${head} 1111111] Fix cart`,
    true,
  ]),
  ["npm test && git commit -F msg", `[main（根提交） 3333333] init\n${MADE}`, true],
  ...[
    "nichts zu committen, Arbeitsverzeichnis unverändert",
    "无文件要提交，干净的工作区",
    "индекс пуст (используйте «git add» и/или «git commit -a»)",
    "Schwerwiegend: Konnte die E-Mail-Adresse nicht erkennen",
    "erreur\u00a0: gpg",
  ].map((said) => ['git commit -qm "Fix cart"; git log --oneline', `${said}\n${LOG}`, false]),
  ['rg "git add|git commit" notes', MADE, false],
  ["cat > a.sh <<EOF\ngit commit\nEOF\ncat old.log", MADE, false],
])("a commit is taken only from the command that made it: %j", (command, output, isMade) => {
  const commits = isMade ? [{ sha: "1111111", subject: "Fix cart" }] : undefined;
  expect(ran(command, output).commits).toEqual(commits);
  const script = `text(await tools.exec_command(${JSON.stringify({ cmd: command })}))`;
  for (const indent of [0, 2])
    expect(ran(script, JSON.stringify({ output }, null, indent), "exec").commits).toEqual(commits);
});

test.each([
  ["", true],
  ["cd /code/shop\n", true],
  ["cd /code/blog\n", false],
  ["cd ~/shop\n", false],
  ["git switch fix\n", false],
])(
  "a push of the session's branch shows a quiet commit, unless it is made elsewhere: %j",
  (start, isMade) => {
    const command = `${start}git commit -qm "Fix cart" && git push origin main 2>&1 | tail -4`;
    const header = { project: "/code/shop", branch: "main" };
    expect(ran(command, "   2222222..1111111  main -> main", "Bash", header).commits).toEqual(
      isMade ? [{ sha: "1111111", subject: "Fix cart" }] : undefined,
    );
  },
);

const FIXUPS = "3333333 fixup! Docs\n2222222 fixup! Cart\n1111111 Docs\n";
const TWO_FIXUPS = "git add a && git commit -q --fixup aaaaaaa\ngit commit -qa --fixup=bbbbbbb\n";

test.each([
  [
    `${TWO_FIXUPS}git status -s; git log --oneline | cat`,
    `warning: CRLF\n M c.ts\n${FIXUPS}`,
    ["2222222", "3333333"],
  ],
  ["git commit -q --fixup aaaaaaa; git log --oneline", FIXUPS, ["3333333"]],
  ["git commit -q --fixup aaaaaaa && git log --oneline", `Lint passed\n${FIXUPS}`, ["3333333"]],
  ["git commit -q --fixup aaaaaaa; git log --oneline", `a.ts:1 unused import\n${FIXUPS}`, undefined],
  ["git commit -q --fixup aaaaaaa >/dev/null; git log --oneline", FIXUPS, undefined],
  ["git diff --quiet || git commit -qa --fixup aaaaaaa; git log --oneline", FIXUPS, undefined],
  ["git commit -q --fixup aaaaaaa; git log --oneline other", FIXUPS, undefined],
  [`${TWO_FIXUPS}git log --oneline`, "3333333 fixup! Docs\n1111111 Docs\n", undefined],
])(
  "quiet fixups count if they head the listing and nothing hints at a failure: %j, %j",
  (command, output, made) => {
    expect(ran(command, output).commits?.map(({ sha }) => sha)).toEqual(made);
  },
);

/** The commits that each command ends up with. A command is its text, its output and how it ended. */
function commitsOf(...commands) {
  const transcript = new Transcript("s");
  const items = commands.map(([command, text, state = "ok"], at) => {
    transcript.addCall({ callId: `${at}`, name: "Bash", input: { command }, content: { text: "" } });
    transcript.endCall(`${at}`, { state, result: { text } });
    return transcript.call(`${at}`)!;
  });
  return items.map((item) => commitsMadeBy(item) ?? []);
}

const hashesOf = (...commands) => commitsOf(...commands).map((made) => made.map(({ sha }) => sha).join());

const QUIET = 'git commit -qm "Fix cart"';
const LISTS = ["git log --oneline", LOG];

test.each([
  ["is quiet", [[QUIET, ""], ["ls", "a.ts"], LISTS, LISTS], ["1111111", "", "", ""]],
  ["has its output cut", [['git commit -m "Fix cart"', "Running tests\n..."], LISTS], ["1111111", ""]],
  ["shows a clean status", [[`${QUIET} && git status`, "nothing to commit"], LISTS], ["1111111", ""]],
  ["is tried again", [[`${QUIET} | tail`, "a.ts is wrong"], [QUIET, ""], LISTS], ["", "1111111", ""]],
  ["is repeated in vain", [[QUIET, ""], [QUIET, "nothing to commit", "error"], LISTS], ["1111111", "", ""]],
  ["is amended aloud", [[QUIET, ""], ["git commit --amend --no-edit", MADE], LISTS], ["", "1111111", ""]],
  ["failed", [[QUIET, "", "error"], LISTS], ["", ""]],
  ["was turned down by a hook", [[`${QUIET} | tail`, "husky - pre-commit script failed"], LISTS], ["", ""]],
  ["has another subject", [["git commit -qm Fix", ""], LISTS], ["", ""]],
  ["is made elsewhere", [[`cd ../blog && ${QUIET}`, ""], LISTS], ["", ""]],
  [
    "is only in a file that is read",
    [
      [QUIET, ""],
      ["cat git.log", LOG],
    ],
    ["", ""],
  ],
])("a later listing gives the hash of a commit that worked: one that %s", (_, commands, hashes) => {
  expect(hashesOf(...commands)).toEqual(hashes);
});

const REJECTED = "To example.com:shop.git\n ! [rejected]  main -> main\nerror: failed to push some refs";

test.each([
  [`git add a.ts && ${QUIET}`, "", "ok"],
  [`cd web || exit 1\nnpm test; ${QUIET};\n`, "", "ok"],
  [HERE, "", "ok"],
  [`git commit -m "$(cat <<'EOF'\nFix cart\n\nWhy.\nEOF\n)" >/dev/null 2>&1`, "", "ok"],
  [`bash -lc '${QUIET}'`, "", "ok"],
  ['git commit -m "Fix cart"', "Running tests\n...", "ok"],
  ['rtk git add . && rtk git commit -m "Fix cart"', "ok ✓ 1 file changed\nok ✓", "ok"],
  [`${QUIET} &&\n  npm test | tail -1 && git status`, "nothing to commit, working tree clean", "ok"],
  [`${QUIET} && echo "Committed"; npm test`, "Committed\n1 failed", "error"],
  [`${QUIET} && git status`, "rien à valider, la copie de travail est propre", "ok"],
  [`${QUIET} && git push`, REJECTED, "error"],
  ['git commit -m "Fix cart" 2>&1 | tail -1', " 2 files changed, 3 insertions(+)\n", "ok"],
  ['git commit -m "Fix cart" | tail -1', " create mode 100644 a.ts", "returned"],
])("a commit that surely worked is known by its subject: %j", (...command) => {
  expect(commitsOf(command)).toEqual([[{ subject: "Fix cart" }]]);
});

test.each([
  ...["error", "returned", "background", "cancelled", "refused"].map((state) => [QUIET, "", state]),
  ...[
    " | tail",
    " || true",
    "; git push",
    "\nnpm test",
    " &",
    " && ls || true",
    " && ls; ls",
    " --dry-run",
  ].map((end) => [QUIET + end, "", "ok"]),
  [`${QUIET} && grep -c TODO a.ts`, "", "ok"],
  [`git diff --quiet || ${QUIET}`, "", "ok"],
  [`git diff --quiet || ${QUIET} && echo Done`, "Done", "ok"],
  [`git diff --quiet || (git add . && ${QUIET})`, "", "ok"],
  [`git diff --quiet || { git add .; ${QUIET}; }`, "", "ok"],
  [`git diff --quiet && exit 0\n${QUIET}`, "", "ok"],
  [`if [ -f a.ts ]; then ${QUIET}; fi`, "", "ok"],
  [`bash -c '${QUIET};' | tail`, "", "ok"],
  [`echo $(${QUIET})`, "", "ok"],
  [`${QUIET} | tail && echo Done`, "Done", "ok"],
  [`${QUIET} && echo Done; echo Done`, "Done", "ok"],
  [`git push; ${QUIET} && git push`, REJECTED, "error"],
  ['rtk git commit -m "Fix cart" && echo Done', "FAILED: git commit\nDone", "ok"],
  ['rtk git commit -m "Fix cart"', "ok (nothing to commit)", "ok"],
  [QUIET, "nichts zu committen", "ok"],
  [QUIET, "Exit code: 1\n", "ok"],
  [QUIET, "fatal: unable to auto-detect email address", "ok"],
  [`git diff --stat; ${QUIET} | tail`, " 2 files changed", "ok"],
  [`cat > a.sh <<EOF\n${QUIET}\nEOF\ngit commit -q -F msg`, "", "ok"],
  [`cd "$(mktemp -d)" && git init -q && ${QUIET}`, "", "ok"],
  [`cd /tmp/trial && ${QUIET}`, "", "ok"],
])("a commit that may have failed, or is not the project's, is not claimed: %j, %j, %s", (...command) => {
  expect(commitsOf(command)).toEqual([[]]);
});

test("a commit is listed once, with its hash if any output has it", () => {
  const fix = { sha: "1111111", subject: "Fix cart" };
  expect(commitsOf([QUIET, ""], LISTS)).toEqual([[fix], []]);
  expect(commitsOf(['git commit -m "Draft"', MADE])).toEqual([[fix]]);
  expect(commitsOf([`git commit -qm Docs && ${QUIET} && git log --oneline -1`, "1111111 Fix cart"])).toEqual([
    [{ subject: "Docs" }, fix],
  ]);
  expect(commitsOf([`git commit -qm Docs; ${QUIET}`, ""])).toEqual([[{ subject: "Fix cart" }]]);
});

test.each([
  [["Linting", "Done"], [{ subject: "Fix cart" }]],
  [["Linting", "FAILED: git commit", ""], undefined],
])("all pieces of a commit's output count: %j", (pieces, made) => {
  const transcript = new Transcript("s");
  transcript.addCall({ callId: "a", name: "Bash", input: { command: QUIET }, content: { text: "" } });
  for (const piece of pieces) transcript.notePrinted("a", () => piece);
  transcript.endCall("a", { state: "ok" });
  expect(commitsMadeBy(transcript.call("a")!)).toEqual(made);
});

test("a commit whose subject a hook reworded counts when git's summary is all the output", () => {
  expect(ran('git commit -am "Draft"', MADE).commits).toEqual([{ sha: "1111111", subject: "Fix cart" }]);
});

test("a pull request that was open already is not the call's own", () => {
  const url = "https://example.com/acme/shop/pull/12";
  expect(ran("gh pr create --fill", url).pullRequests).toEqual([{ number: 12, url }]);
  const refusal = `a pull request for branch "a" into branch "main" already exists:\n${url}`;
  expect(ran("gh pr create --fill", refusal).pullRequests).toBeUndefined();
  expect(ran("gh pr create --fill || gh pr list --json url -q '.[].url'", url).pullRequests).toBeUndefined();
  const quoted = `${url}\n    https://example.com/a/b/pull/3`;
  expect(ran("gh pr create --fill && git log -1", quoted).pullRequests).toEqual([{ number: 12, url }]);
  expect(ran("gh pr create --fill && gh pr view --json url -q .url", url).pullRequests).toHaveLength(1);
});

test("GitLab's merge requests count as pull requests", () => {
  const url = "https://example.com/a/b/-/merge_requests/7";
  const pushed = `remote: View merge request for fix:   \nremote:   ${url}   \n`;
  expect(ran("glab mr create --fill", `!7 Fix (fix)\n ${url}`).pullRequests).toEqual([{ number: 7, url }]);
  expect(ran("git push -o merge_request.create", pushed).pullRequests).toEqual([{ number: 7, url }]);
  expect(ran("git commit -m Fix && git push", pushed).pullRequests).toBeUndefined();
  const refusal = "Another open merge request already exists for this source branch: !7";
  expect(ran("git push; glab mr create --fill", pushed + refusal).pullRequests).toBeUndefined();
});

test("a commit's own paths are among its files", () => {
  expect(ran('git commit -m "Fix cart" -- a.ts', MADE).committed).toEqual(["a.ts"]);
});

test("a command names the files that it writes and commits, but no scratch file or pattern", () => {
  const command = `cd web && sed -i '' 's/a.b/c.d/' a.ts && echo "x > y.ts" > b.md 2>/tmp/e.log; rm *.o "$F.ts"
    git add c.ts src && git commit -m "Fix cart"`;
  expect(ran(command, `${MADE} rename web/src/{old => new}/d.ts (90%)\n`)).toMatchObject({
    shellWrites: ["web/a.ts", "web/b.md"],
    committed: ["web/c.ts", "web/src/new/d.ts"],
  });
});

test.each([
  ["(cd web && echo $(date) > a.md) && echo > b.md", "", ["web/a.md", "b.md"]],
  ["pushd web && rm a.md && popd && rm b.md", "", ["web/a.md", "b.md"]],
  ["rm a.md b.md; ls b.md", "rm: cannot remove 'a.md': No such file\nls: b.md: No such file", ["b.md"]],
  ["git rm --cached a.md; [ -f b.md ] && rm b.md; [[ a > c.md ]]; cp -r d e.com; rm f.md", "", ["f.md"]],
  ["mv a.md b.md; cp a.md c.md; rm d.md", "mv: cannot stat 'a.md': No such file or directory", ["d.md"]],
  ["git rm -n a.md; git mv --dry-run a.md b.md; git restore --staged c.md; git checkout v1.x", "", undefined],
  ["cp a.md web/b.md docs/; mv web/c.md .", "", ["docs/a.md", "docs/b.md", "web/c.md", "c.md"]],
  [
    "echo a >> .gitignore; cp b web/.env; rm -r Makefile .next .github",
    "",
    [".gitignore", "web/.env", "Makefile"],
  ],
  ["git restore a.md; ls", "error: pathspec 'a.md' did not match any file(s) known to git", undefined],
  [`python3 -c "assert 0; open('a.md', 'w')"; ls`, "Traceback (most recent call last):", undefined],
  ["npm test && rm a.md", "Exit code: 1\n", undefined],
  ["npm test && rm a.md", "Exit code: 0\n", ["a.md"]],
  ["sed -i -e s/a/b/ -e s/c/d.e a.md", "", ["a.md"]],
  [
    String.raw`rm web\.github\a.yml docs\说明.md b\ c.md`,
    "",
    ["web/.github/a.yml", "docs/说明.md", "b c.md"],
  ],
  [String.raw`rm "[id]/a.ts" \[id\]/b.ts c[12].ts > d[12].md`, "", ["[id]/a.ts", "[id]/b.ts"]],
  ["/bin/rm a.md; /usr/bin/sed -i s/a/b/ b.md; ./rm c.md", "", ["a.md", "b.md"]],
  [String.raw`cd /d D:\other && rm a.md`, "", ["D:/other/a.md"]],
  ['cmd //c rm "a b.md"', "", ["a b.md"]],
  ["cat > a.sh <<END-SCRIPT\nrm b.md\nEND-SCRIPT\nrm c.md", "", ["a.sh", "c.md"]],
  [`echo "$(cat <<'EOF'\n"; rm a.md\nEOF\n)"; rm b.md`, "", ["b.md"]],
  ["echo @'\nIt's 1<<n; rm a.md\n'@\nrm b.md", "", ["b.md"]],
])("only files that were changed are named: %j", (command, output, files) => {
  expect(ran(command, output).shellWrites).toEqual(files);
});

test.each([
  [
    "p = 'a.md'\ns = open(p).read()\nopen(p, 'w').write(s)\np = \"b.md\"\nwith open(p, \"a\") as f:\n  f.write(s)",
    ["a.md", "b.md"],
  ],
  ["p = pathlib.Path('a.md')\np.write_text('x')\nPath('b.md').write_bytes(b'')", ["a.md", "b.md"]],
  [
    "for p in ['a.md',\n    'b.md']:\n  s = ''\n  open(p, 'w')\n  if s:\n    open('c.md', 'w')",
    ["a.md", "b.md"],
  ],
  ["import json; json.dump({}, open('a.md', 'w'))", ["a.md"]],
  ["s = open('a.md').read()\nif s:\n  open('a.md', 'w')", undefined],
  ["p = 'a.md'\nfor p in glob('*'):\n  open(p, 'w')\nopen(p, 'w')", undefined],
  ["p = 'a.md'\nif x:\n  p = 'b.md'\nopen(p, 'w')\nopen(d + 'c.md', 'w')", undefined],
  ["s = '''\nopen('a.md', 'w')\nrm b.md\n'''\nprint(\"open('c.md', 'w')\")", undefined],
  ["for p in ['a.md']:\n  if p in done: continue\n  open(p, 'w')", undefined],
  ["p = 'a.md'\np += '.bak'\nopen(p, 'w')", undefined],
  ["os.chdir('web')\nopen('a.md', 'w')", undefined],
])("a few lines of Python name the files that they write: %j", (script, files) => {
  const inQuotes = `"${script.replaceAll('"', '\\"')}"`;
  for (const given of [`- <<'EOF'\n${script}\nEOF`, `<<PY 2>&1\n${script}\nPY\nls`, `-c ${inQuotes}`])
    expect(ran(`python3 ${given}`, "").shellWrites, given).toEqual(files);
  expect(ran(`python3 tool.py <<EOF\n${script}\nEOF`, "").shellWrites).toBeUndefined();
});

test("on Windows a path as Git Bash writes it is on its drive, and the temporary folder is scratch", () => {
  const command = "rm /d/shop/a.md /c/Users/me/AppData/Local/Temp/b.md; cd /d/shop/web && rm c.md";
  const written = (project) => ran(command, "", "Bash", { project }).shellWrites;
  expect(written("D:\\shop")).toEqual(["D:/shop/a.md", "D:/shop/web/c.md"]);
  expect(written("/d/shop")).toContain("/d/shop/a.md");
});

test("every way to write a file passes the quick test that spares other commands the parsing", () => {
  const options = ["-i", "-i.bak", "-ibak", "-i_old", "-Ei", "-0pi", "--in-place", "--in-place=.bak"];
  const spelled = options.flatMap((one) => [` ${one}`, `\t${one}`, ` '${one}'`, ` "${one}"`, ` \\\n${one}`]);
  const commands = [
    ...["sed", "perl"].flatMap((program) => spelled.map((option) => `${program}${option} s/a/b/ a.md`)),
    ...[
      "rm",
      "git rm",
      "mv b",
      "git mv b",
      "cp b",
      "ls | tee",
      "ls | tee -a",
      "git restore -s v1.x",
      "git checkout HEAD~ --",
    ].map((start) => `${start} a.md`),
    ...[">", "> ", ">>", "2>", "&>", "&>> ", "2>&1 >", ">/dev/null 2>"].map((sign) => `ls ${sign}a.md`),
    "sed -ie s/a/b/ a.md",
    "bash -c 'sed --in-place s/a/b/ a.md'",
  ];
  for (const command of commands) {
    expect(filesNamedBy(stepsOf(command), ".").written, command).toEqual(["a.md"]);
    expect(ran(command, "").shellWrites, command).toEqual(["a.md"]);
  }
});

test.each([
  ["cd packages/api && git commit", "packages/api/a.ts", ["packages/api/a.ts"]],
  ["cd packages/api && git commit", "docs/a.md", undefined],
  ["git -C ../other commit", "a.ts", ["../other/a.ts"]],
  ["git commit", String.raw`"caf\303\251 \"x\".txt"`, ['café "x".txt']],
])("a commit's files start from the top of its repository: %j, %j", (command, printed, files) => {
  expect(ran(command, `${MADE} create mode 100644 ${printed}\n`).committed).toEqual(files);
});

test.each([
  [["bash", "-lc"]],
  [["C:\\Windows\\PowerShell.EXE", "-NoProfile", "-Command"]],
  [["pwsh", "-c"]],
  [["cmd.exe", "/C"]],
])("a command that is given as the words of a shell is read as that shell's: %j", (shell) => {
  expect(ran([...shell, 'rm a.md; git commit -qm "Fix cart"; git log --oneline'], LOG)).toMatchObject({
    shellWrites: ["a.md"],
    commits: [{ sha: "1111111" }],
  });
});

test("a subject needs no quotes in any script", () => {
  expect(commitsOf(["git commit -qm 修复登录; git log --oneline", "1111111 修复登录"])).toEqual([
    [{ sha: "1111111", subject: "修复登录" }],
  ]);
});

test.each(["gh.exe", "/opt/homebrew/bin/gh"])("%s opens a pull request", (program) => {
  expect(ran(`${program} pr create --fill`, "https://example.com/a/b/pull/7").pullRequests).toHaveLength(1);
});

test("the output of a call that reuses an id is not the earlier call's", () => {
  const transcript = new Transcript("s");
  const [first] = ["create --fill", "view 3"].map((words, at) => {
    const input = { command: `gh pr ${words}` };
    transcript.addCall({ callId: "a", name: "Bash", input, content: { text: "" } });
    transcript.endCall("a", { state: "ok", result: { text: `https://example.com/a/b/pull/${7 + at}` } });
    return transcript.call("a")!;
  });
  expect(first.pullRequests).toMatchObject([{ number: 7 }]);
});

test.each([
  ["a file at the top", [], ["shop/a.py", "README.md"], ["/code/shop/shop/a.py", "/code/shop/README.md"]],
  ["an earlier write in it", ["shop/b.py"], ["shop/a.py"], ["/code/shop/shop/a.py"]],
  ["nothing else", ["b.py"], ["shop/a.py", "blog/a.py"], undefined],
])("a folder with the project's name is inside it, given %s", (_, written, printed, files) => {
  const transcript = new Transcript("s");
  transcript.outline.header.project = "/code/shop";
  transcript.openLoop({ id: "1", prompt: "Go" });
  const content = { text: "" };
  for (const path of written) transcript.addCall({ callId: path, name: "Write", input: { path }, content });
  transcript.addCall({ callId: "a", name: "Bash", input: { command: "git commit" }, content });
  transcript.notePrinted("a", () => MADE + printed.map((path) => ` create mode 100644 ${path}\n`).join(""));
  expect(transcript.call("a")!.committed).toEqual(files);
});
