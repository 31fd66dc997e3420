import { type ReactNode, useMemo } from "react";
import type { Item } from "../../../shared/model/item.ts";
import { excerpt } from "../../../shared/text/excerpt.ts";
import { inert } from "../../../shared/text/inert.ts";
import { itemHeading } from "../../../shared/text/item-heading.ts";
import { isReport, markdownOf } from "../../../shared/text/shown-markdown.ts";
import { Images } from "../content/Images.tsx";
import { JsonOrText } from "../content/JsonOrText.tsx";
import { Markdown } from "../content/Markdown.tsx";
import { Output } from "../content/Output.tsx";

/** A prompt, as it was typed, or a reply or report, as Markdown. */
export function Message({ item, project }: { item: Item; project: string | null }): ReactNode {
  const markdown = useMemo(() => markdownOf(item, item.text, project), [item, project]);
  const isUsualSpeaker = !item.label && !item.steering && !item.delegated;
  return (
    <div className={`message message-${isReport(item) ? "report" : item.kind}`}>
      <div className={isUsualSpeaker ? "visually-hidden" : "message-speaker"}>
        {inert(excerpt(itemHeading(item)))}
      </div>
      {markdown !== null && <Markdown text={markdown} startsFolded={isReport(item)} />}
      {markdown === null &&
        (item.kind === "reply" ? (
          <JsonOrText text={item.text} />
        ) : (
          <Output text={item.text} language="prose" />
        ))}
      <Images images={item.images} isClipped={item.clipped} />
    </div>
  );
}
