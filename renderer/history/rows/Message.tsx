import type { ReactNode } from "react";
import type { Item } from "../../../shared/model/item.ts";
import { excerpt } from "../../../shared/text/excerpt.ts";
import { inert } from "../../../shared/text/inert.ts";
import { itemHeading } from "../../../shared/text/item-heading.ts";
import { Images } from "../content/Images.tsx";
import { Markdown } from "../content/Markdown.tsx";
import { Output } from "../content/Output.tsx";

/** A prompt, as it was typed, or a reply, as Markdown. */
export function Message({ item }: { item: Item }): ReactNode {
  const isUsualSpeaker = !item.label && !item.steering;
  return (
    <div className={`message message-${item.kind}`}>
      <div className={isUsualSpeaker ? "visually-hidden" : "message-speaker"}>
        {inert(excerpt(itemHeading(item)))}
      </div>
      {item.kind === "reply" ? <Markdown text={item.text} /> : <Output text={item.text} language="prose" />}
      <Images images={item.images} />
    </div>
  );
}
