import * as fc from "fast-check";
import { expect, test } from "vitest";
import { maskText } from "../../../electron/masking/mask.ts";
import { madeUp } from "./forms.ts";

const ALPHABET = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789!@#$%^&*()-_=+[]{}<>.,;:?/|~";

test.each([
  "DB_PASSWORD=§",
  "HOST=db\r\nexport SMTP_PASS=§\r\nPORT=25",
  '     4→DB_PASSWORD="§"',
  '{"user": "ann", "password": "§"}',
  "db:\n  password: §\n  port: 5432",
  "db:\n  password: '§'",
  "cd app && PGPASSWORD='§' psql shop",
  "deploy --password '§' --yes",
  "postgres://app:§@db.internal:5432/shop",
  "git clone https://ann:§@git.example.com/a/b.git && cd b",
])("a generated password goes whole, and nothing else does: %j", async (form) => {
  await fc.assert(
    fc.property(fc.noBias(fc.nat()), fc.integer({ min: 16, max: 32 }), (seed, length) => {
      const text = form.replace("§", () => madeUp(seed, length, ALPHABET));
      expect(maskText(text)).toBe(form.replace("§", "[masked]"));
    }),
    { seed: 1, numRuns: 300 },
  );
});
