import { expect, test } from "vitest";
import { z } from "zod";
import { fromMachine, toMachine } from "../../../electron/hub/translate.ts";
import { serviceContract } from "../../../shared/ipc/contract.ts";
import { key } from "../../../shared/ipc/method.ts";
import * as model from "../../../shared/model/schemas.ts";

/** For each place where a schema has a key, by its type or by its name, a value that holds `text` there alone. */
function withEachKey(schema: z.ZodType, text: string): unknown[] {
  function valuesOf(node, name: string): unknown[] {
    if (node.isKey || (node.type === "string" && /keys?$/i.test(name))) return [text];
    return [
      ...(node.anyOf ?? node.oneOf ?? []).flatMap((one) => valuesOf(one, name)),
      ...(node.items ? valuesOf(node.items, name).map((value) => [value]) : []),
      ...Object.entries(node.properties ?? {}).flatMap(([field, one]) =>
        valuesOf(one, field).map((value) => ({ [field]: value })),
      ),
    ];
  }
  const override = ({ zodSchema, jsonSchema }) => Object.assign(jsonSchema, { isKey: zodSchema === key });
  return valuesOf(z.toJSONSchema(schema, { io: "input", unrepresentable: "any", override }), "");
}

test("every key in the contract gains its machine in an answer, and loses it in a question", () => {
  const [own, remote] = ["pi:a@b", "pi:a@b@box"];
  const answers = new Map<string, unknown[]>();
  for (const [method, { input, output }] of Object.entries(serviceContract)) {
    const schema = output(model);
    const from = { schema, machine: "box", clockAheadMs: 0, isList: false };
    answers.set(
      method,
      withEachKey(schema, own).map((answer) => fromMachine(answer, from)),
    );
    expect(answers.get(method), method).toEqual(withEachKey(schema, remote));
    expect(toMachine(withEachKey(input, remote), 0), method).toEqual(withEachKey(input, own));
  }
  expect(answers.get("archive")).toEqual([[remote]]);
  expect(answers.get("forks")).toEqual([[{ key: remote }], [{ originalKey: remote }]]);
});
