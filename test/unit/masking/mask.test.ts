import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { maskFields, maskInContext, maskText } from "../../../electron/masking/mask.ts";
import { fill, madeUp } from "./forms.ts";
import { HOSTILE_TEXTS } from "./hostile-texts.ts";
import { FORMS_IN_THE_WILD } from "./more-secret-forms.ts";
import { PLAIN_FORMS, SECRET_FORMS } from "./secret-forms.ts";

const inJson = (text) => JSON.stringify({ output: text });
const WRAPPERS = [(text) => text, inJson, (text) => inJson(inJson(text)), encodeURIComponent];
const TOKEN = madeUp("token", 32);

describe.each(Object.entries(SECRET_FORMS))("%s", (_group, forms) => {
  test.each(forms)("only the secret goes, through any escapes: %s", (form) => {
    const filled = fill(form);
    for (const wrap of WRAPPERS)
      expect(maskText(wrap(filled.text))).toBe(wrap(filled.masked).replaceAll("%5Bmasked%5D", "[masked]"));
  });
});

test.each(FORMS_IN_THE_WILD)("only the secret goes: %s", (form) => {
  const filled = fill(form);
  expect(maskText(filled.text)).toBe(filled.masked);
});

test.each(PLAIN_FORMS)("nothing changes in: %s", (text) => {
  for (const wrap of WRAPPERS) expect(maskText(wrap(text))).toBe(wrap(text));
});

test("in any mix of lines, the secrets go and every other character stays", async () => {
  const line = fc.oneof(
    fc
      .constantFrom(
        ...Object.values(SECRET_FORMS)
          .flat()
          .filter((form) => !/«[a-z]|^kind|^data/.test(form)),
      )
      .map((form) => fill(form)),
    fc
      .constantFrom(...PLAIN_FORMS.filter((text) => !text.includes("BEGIN")))
      .map((text) => ({ text, masked: text })),
    fc
      .string({ unit: fc.constantFrom(...Array.from("\\\"'%2_-=:é😀\x1b[m \t")) })
      .map((text) => ({ text, masked: text })),
  );
  await fc.assert(
    fc.property(fc.array(line), fc.constantFrom("\n.\n", "\r\n.\r\n"), (parts, between) => {
      const join = (field) => parts.map((part) => part[field]).join(between);
      expect(maskText(join("text"))).toBe(join("masked"));
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("whatever the text, masking only swaps stretches of it for the mask, and they hold no half of an escape", async () => {
  const piece = fc.constantFrom(
    "password",
    "TOKEN",
    "=",
    ": ",
    '"',
    "'",
    "\\",
    "\n",
    "\t",
    " ",
    "%3D",
    "&",
    "://",
    "@",
    "ghp_",
    "\x1b[0m",
    "é",
    "Winter42",
    TOKEN,
  );
  await fc.assert(
    fc.property(fc.array(piece, { maxLength: 30, size: "max" }), (pieces) => {
      const text = pieces.join("");
      const kept = maskText(text)
        .split("[masked]")
        .map((part) => RegExp.escape(part));
      expect(text).toMatch(new RegExp(`^${kept.join("[^]+")}$`));
      expect(() => JSON.parse(maskText(inJson(text)))).not.toThrow();
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test("a secret is masked where it comes again without its name, however it is escaped or cut", () => {
  const fields = {
    before: `try ${TOKEN}, or x${TOKEN}`,
    named: `API_TOKEN=${TOKEN} PASSWORD='Win"ter/42'`,
    after: [inJson('Win"ter/42'), "Win%22ter%2F42", `${TOKEN.slice(0, 9)}…`],
  };
  maskFields(fields);
  expect(fields).toEqual({
    before: "try [masked], or x[masked]",
    named: "API_TOKEN=[masked] PASSWORD='[masked]'",
    after: [inJson("[masked]"), "[masked]", "[masked]…"],
  });
});

test("a password that is an ordinary word stays where it is no value", () => {
  expect(maskText("PGPASSWORD=postgres psql -U postgres")).toBe("PGPASSWORD=[masked] psql -U postgres");
});

test("a short password with a digit is masked wherever it comes again", () => {
  expect(maskText("password=m4ple7\nwant ann/m4ple7")).toBe("password=[masked]\nwant ann/[masked]");
});

test("a diff's sign does not make a flag of the word after it", () => {
  const diff = "-Pass `sessions` on\n-Secret `handling` is below\n";
  expect(maskText(`${diff}run -Pass 'sunshine'`)).toBe(`${diff}run -Pass '[masked]'`);
});

test("a field's own name is context, and an image is left alone", () => {
  const fields = { headers: { Authorization: `Bearer ${TOKEN}` }, password: "sunshine", base64: TOKEN };
  maskFields(fields);
  expect(fields).toEqual({
    headers: { Authorization: "Bearer [masked]" },
    password: "[masked]",
    base64: TOKEN,
  });
});

test("the list of what was masked holds no secret, even one that is part of a name", () => {
  const list = maskFields([
    `PASSWORD=Winter42x\nWinter42x.token=${TOKEN}\n${madeUp("name", 30)}_secret=${madeUp("other", 20)}`,
  ]);
  expect(list.map(({ name }) => name)).toEqual(["PASSWORD", "unnamed", "near “token”", "unnamed"]);
});

// At this size, work that grew with the square of the length would not end.
test("a document that is large enough for threads is masked as a small one is", async () => {
  const filler = "word ".repeat(4000);
  const parts = Array.from({ length: 300 }, (_, n) => ({
    text: `${filler}KEY${n}_TOKEN=${madeUp(`t${n}`, 24)}`,
    bare: `then ${madeUp(`t${299 - n}`, 24)}`,
  }));
  const [inThreads, here] = [structuredClone(parts), structuredClone(parts)];
  const list = await maskInContext([inThreads]);
  expect(list).toEqual(maskFields(here));
  expect(inThreads.map(({ text, bare }) => text.slice(-8) + bare)).toEqual(
    parts.map(() => "[masked]then [masked]"),
  );
});

test("an escaped line break is no part of a secret's name", () => {
  expect(maskFields([String.raw`"a=1\nAPI_TOKEN=${TOKEN}"`])).toMatchObject([{ name: "API_TOKEN" }]);
});

test.each(Object.keys(HOSTILE_TEXTS))("a secret is still found after %s", (name) => {
  expect(maskText(`${HOSTILE_TEXTS[name](100_000)}\n.\nAPI_TOKEN=${TOKEN}`).slice(-18)).toBe(
    "API_TOKEN=[masked]",
  );
});

test("a path or a count inside a secret is left alone elsewhere", () => {
  const elsewhere = "See shopx/results/v1 and the digits 0123456789abcdef";
  const text = `API_TOKEN=shopx/results/v1/0123456789abcdef${TOKEN}\n${elsewhere}`;
  expect(maskText(text)).toBe(`API_TOKEN=[masked]\n${elsewhere}`);
});

test("the zero bytes in a key do not mask those in other Base64", () => {
  const flags = "--gpu-preferences=SAAAAAAAAAAgAQAAAAAAAAABAAAAAAAAAACAAAA";
  expect(maskText(`API_KEY=${TOKEN}QAAAAAAAAABAAAA${TOKEN}\n.\n.\n${flags}`)).toBe(
    `API_KEY=[masked]\n.\n.\n${flags}`,
  );
});
