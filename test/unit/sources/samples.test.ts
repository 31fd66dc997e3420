import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { currentHost } from "../../../electron/files/host.ts";
import { sourceNamed } from "../../../electron/sources/registry.ts";
import { STATUS_OF_CAUSE } from "../../../shared/model/status.ts";
import { readOutlines } from "../../support/read-outlines.ts";

const root = process.env.LOOPSCOPE_SAMPLES ?? "";
const samples = root ? JSON.parse(readFileSync(join(root, "expected.json"), "utf8")) : [];

describe.skipIf(!root)("real logs", () => {
  test.for(samples)("$source $id", async (sample) => {
    const path = join(root, sample.path);
    const sessions = await readOutlines(path);
    const [main] = sessions;
    const source = sourceNamed(main.sourceName);
    const place = { path, header: main.header, host: currentHost() };
    // The labels count a file's tokens, those of its inline sub-agents included.
    const turns = sessions
      .flatMap((session) => [...session.otherTurns, ...session.loops.flatMap((loop) => loop.turns)])
      .filter((turn) => turn.tokens);

    expect({
      source: main.sourceName,
      id: main.header.id,
      title: (source.side?.apply(place) ?? main.header).title,
      statuses: main.loops.map(({ cause }) => (cause ? STATUS_OF_CAUSE[cause.kind] : "completed")),
      causes: main.loops.map(({ cause }) => cause?.kind ?? null),
      outputTokens: turns.length > 0 ? turns.reduce((sum, turn) => sum + turn.tokens.output, 0) : null,
    }).toEqual({ ...sample, path: undefined, loops: undefined, notes: undefined });

    for (const session of sessions) {
      expect(session.faults).toEqual([]);
      expect(session.unknownTypes).toEqual({});
      for (const item of session.loops.flatMap((loop) => loop.items))
        if (item.kind === "prompt" || item.kind === "reply") expect(item.text || item.images).toBeTruthy();
    }
    expect((await source.context(place)).messages).not.toEqual([]);
  });
});
