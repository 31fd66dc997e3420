import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openLog } from "../../../electron/files/log-bytes.ts";
import { JsonCursor } from "../../../electron/phi-format/json-cursor.ts";
import { scratchDir } from "../../support/scratch.ts";

const WINDOW_BYTES = 256 * 1024;

test("a value's end is found wherever a read cuts its strings and escapes", () => {
  const path = join(scratchDir(), "value.json");
  for (let short = 0; short < 24; short++) {
    const value = JSON.stringify([`${"x".repeat(WINDOW_BYTES - short)}"]\\`, { "": "}" }]);
    writeFileSync(path, `${value},"next"]`);
    using log = openLog(path);
    expect(new JsonCursor(log).skip()).toEqual({ offsetBytes: 0, lengthBytes: value.length });
  }
});
