import { expect, test } from "vitest";
import { Transcript } from "../../../electron/sources/transcript/transcript.ts";

function written(command, output = "") {
  const transcript = new Transcript("s");
  transcript.outline.header.project = "D:\\shop";
  transcript.addCall({ callId: "a", name: "shell", input: { command }, content: { text: "" } });
  transcript.notePrinted("a", () => output);
  return transcript.call("a")?.shellWrites?.map((path) => path.replace("D:/shop/", ""));
}

test.each([
  ["Set-Content -Encoding utf8 -NoNewline a.md b.md", ["a.md"]],
  ["add-content -Value b.md -Path:a.md", ["a.md"]],
  [String.raw`npm test 2>&1 | Out-File -Append -FilePath .\logs\a.txt`, ["logs/a.txt"]],
  ["npm test | Tee-Object a.txt; npm test | Tee-Object -Variable b.c", ["a.txt"]],
  ["(Get-Content a.md) -replace 'x', 'y' | sc a.md", ["a.md"]],
  ["New-Item -ItemType Directory Shop.Tests; ni -Type File a.md", ["a.md"]],
  ["New-Item -Path docs -Name a.md; New-Item -Name b.md -Path (Get-Folder)", ["docs/a.md"]],
  ["Remove-Item a.md, 'b, c.md',\n 'it''s.md' -Force -Confirm:$false", ["a.md", "b, c.md", "it's.md"]],
  ["rm a.md,b.md", ["a.md", "b.md"]],
  ["Move-Item -Dest b.md a.md; Move-Item c.md docs", ["a.md", "b.md", "c.md"]],
  ["Copy-Item a.md b.md; cp -Destination d.md -Path c.md", ["b.md", "d.md"]],
  [String.raw`Rename-Item docs\a.md -NewName b.md`, ["docs/a.md", "docs/b.md"]],
  [String.raw`Remove-Item -LiteralPath "app\[id]\a.ts"; Remove-Item 'app\[id]\b.ts'`, ["app/[id]/a.ts"]],
  ["Set-Content `\r\n  -Path a.md `\r\n  -Value x", ["a.md"]],
  ["@'\nIt's\nRemove-Item b.md\n'@ | Set-Content a.md", ["a.md"]],
  ['$text=@"\r\nsay "; rm b.md\r\n"@\r\nSet-Content a.md $text', ["a.md"]],
  ['Set-Content a.md "say `"; rm b.md; `""', ["a.md"]],
  [String.raw`Copy-Item c.md "docs\"; Remove-Item a.md; echo "; rm b.md"`, ["a.md"]],
  ["<#\nRemove-Item b.md\n#>\nRemove-Item a.md # it's old\nRemove-Item c.md", ["a.md", "c.md"]],
  [
    "Set-Location -Path web; del a.md; Push-Location ..; del b.md; Pop-Location; del c.md",
    ["web/a.md", "b.md", "web/c.md"],
  ],
  [`powershell.exe -NoProfile -Command "'x' | Out-File 'a b.md'"`, ["a b.md"]],
  [["pwsh.exe", "-Command", "Set-Content", "-Path", "a b.md", "-Value", "x"], ["a b.md"]],
  ["del /f /q a.md b.md & copy /y c.md d.md", ["a.md", "b.md", "d.md"]],
])("PowerShell's commands name the files that they change: %j", (command, files) => {
  expect(written(command)).toEqual(files);
});

test.each([
  "Remove-Item b.md -WhatIf",
  "rm b.md -WhatIf",
  "Remove-Item b.md -ErrorAction SilentlyContinue",
  "del b.md 2>nul",
  "Remove-Item -Recurse Shop.Tests",
  "del /s b.md",
  String.raw`Remove-Item web\.next, Env:\app.mode, $env:TEMP\b.md, %TEMP%\b.md, *.md`,
  "if (Test-Path b.md) { rm b.md }",
  "function Reset {\n  if ($all) { echo x }\n  Remove-Item b.md\n  echo x > c.md\n}",
  "echo 'Remove-Item b.md'",
])("and none that may be as it was: %j", (command) => {
  expect(written(`Set-Content a.md x\n${command}\nSet-Content z.md x`)).toEqual(["a.md", "z.md"]);
});

test.each([
  ["Remove-Item : Der Pfad wurde nicht gefunden.\r\n", ["web/a.md"]],
  ["\u001b[31;1mRemove-Item: \u001b[0m\nLine |\n", ["web/a.md"]],
  ["del : Cannot find path\n", ["web/a.md"]],
  ["Set-Location: Cannot find path\n", undefined],
  ["ParserError: \nLine |\n", undefined],
  ["Could Not Find D:\\shop\\web\\b.md\n", undefined],
  ["Status: fine\n", ["web/a.md", "web/b.md"]],
])("an error that PowerShell went on from takes back what it bears on: %j", (output, files) => {
  expect(written("Set-Location web; Set-Content a.md x; del b.md", output)).toEqual(files);
});

test("another system's program is not taken for an alias, nor a script's text for its commands", () => {
  expect(
    written("ni lodash.merge; rm {x.a,y.b}; rm c\\ d.md; cat > a.ps1 <<EOF\nRemove-Item b.md\nEOF"),
  ).toEqual(["c d.md", "a.ps1"]);
});
