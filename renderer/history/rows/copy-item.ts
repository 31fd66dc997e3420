import type { ItemAddress } from "../../../shared/model/item.ts";
import { withoutEscapes } from "../../../shared/text/terminal-text.ts";
import { inputText } from "../../../shared/text/tool-text.ts";
import { call } from "../../ipc/client.ts";
import { copyText } from "../../ipc/host.ts";

/** Copies the whole of an item, however little of it is shown: for a call, its input and then its result. */
export function copyItem(key: string, { loop, item }: ItemAddress): void {
  const text = call("wholeItem", { key, address: { loop, item } }).then((whole) =>
    withoutEscapes([inputText(whole).text, whole.result?.text].filter(Boolean).join("\n\n")),
  );
  copyText(text, "the item");
}
