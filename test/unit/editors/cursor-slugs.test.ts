import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { hostOf } from "../../../electron/files/host.ts";
import { folderInPaths, folderOnDisk } from "../../../electron/sources/cursor/slugs.ts";
import { scratchDir } from "../../support/scratch.ts";

test.skipIf(process.platform === "win32")(
  "a slug is not followed into a guarded folder, nor through a link other than the home folder's",
  () => {
    const dir = scratchDir();
    const home = join(dir, "home");
    for (const name of ["code", "Documents"]) mkdirSync(join(dir, "disk", name, "app"), { recursive: true });
    symlinkSync(join(dir, "disk"), home);
    symlinkSync(join(home, "Documents"), join(home, "papers"));
    const found = ["code", "Documents", "papers"].map((name) =>
      folderOnDisk(join(home, name, "app").replaceAll("/", "-"), hostOf("darwin", {}, home)),
    );
    expect(found).toEqual([join(home, "code", "app"), undefined, undefined]);
  },
);

test.each([
  [["/code/商店/a.ts", "/etc/hosts", "/code/商店/文档/b.md"], "/code/商店"],
  [["/code/文档/a.md", "/code/b.ts"], "/code"],
  [["/code/../a.ts"], "/code"],
  [["/etc/hosts"], undefined],
])(
  "a folder that leaves no trace in the slug is the project if all paths go through it: %j",
  (paths, project) => {
    expect(folderInPaths("code", paths)).toBe(project);
  },
);
