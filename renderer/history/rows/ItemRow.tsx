import { Bookmark, Braces, Copy } from "lucide-react";
import { type ReactNode, use, useEffect, useMemo, useState } from "react";
import { type Item, ITEM_LETTERS, type ItemAddress } from "../../../shared/model/item.ts";
import { excerpt } from "../../../shared/text/excerpt.ts";
import { inert } from "../../../shared/text/inert.ts";
import { useAnswer } from "../../ipc/use-answer.ts";
import { useDetails } from "../../store/details.ts";
import { useItem } from "../../store/page.ts";
import { IconButton } from "../../ui/Button.tsx";
import { problemText } from "../../ui/problem-text.ts";
import { ItemContext, NO_WORDS, type PartMemory } from "../content/item-context.ts";
import { Output } from "../content/Output.tsx";
import { useReading, useReadingState } from "../reading.ts";
import { copyItem } from "./copy-item.ts";
import { Message } from "./Message.tsx";
import type { RowFacts } from "./row-facts.ts";
import { Step } from "./Step.tsx";

export function ItemRow(props: RowFacts & { address: ItemAddress }): ReactNode {
  const { sessionKey: key, rowKey, letters, status, startsOpen } = props;
  const address = { loop: props.address.loop, item: props.address.item };
  const reading = useReading();
  const words = useReadingState((state) => (state.revealed === rowKey ? state.words : NO_WORDS));
  const isCursor = useReadingState((state) => state.cursor === rowKey);
  const showsRaw = useReadingState((state) => state.rawShown.has(rowKey));
  const wasOpened = useReadingState((state) => state.expanded.get(rowKey));
  const memory = useMemo(
    (): PartMemory => ({
      get: (part) => reading.partState(`${rowKey}:${part}`),
      set: (part, state) => reading.notePart(`${rowKey}:${part}`, state),
    }),
    [reading, rowKey],
  );
  const [wantsWhole, setWantsWhole] = useState(() => memory.get("whole") === true);
  const isMessage = letters === ITEM_LETTERS.prompt || letters === ITEM_LETTERS.reply;

  const paged = useItem(key, address);
  const isStreaming = status === "running" && (paged?.partial === true || paged?.tool?.state === "pending");
  const isLiveReply = status === "running" && letters === ITEM_LETTERS.reply;
  // A reply that is being followed has to keep its end, also once its loop is over.
  if (isLiveReply && paged?.clipped && !wantsWhole) setWantsWhole(true);
  useEffect(() => {
    if (wantsWhole) memory.set("whole", true);
  }, [wantsWhole, memory]);
  const needsWhole =
    paged?.clipped && (wantsWhole || (wasOpened ?? startsOpen) || (isMessage && isUnreadableClipped(paged)));
  // What streams in past the clip leaves the page's copy unchanged.
  const growth = useDetails((state) =>
    needsWhole && (isStreaming || isLiveReply || paged.partial) ? state.details.get(key)?.revision : null,
  );
  const whole = useAnswer("wholeItem", needsWhole ? { key, address } : null, growth ?? paged);
  const item = whole.value ?? paged;
  if (!item) return <div className="history-placeholder" data-message={isMessage || undefined} />;

  // Only the cursor's buttons are in the tab order, which would otherwise run through every row.
  const tabIndex = isCursor ? 0 : -1;
  const loadWhole = item.clipped ? () => setWantsWhole(true) : undefined;
  return (
    <ItemContext value={{ words, loadWhole, isStreaming, memory }}>
      {item.bookmark && (
        <p className="history-bookmark">
          <Bookmark />
          {inert(excerpt(item.bookmark))}
        </p>
      )}
      {isMessage ? <Message item={item} project={props.project} /> : <Step {...props} item={item} />}
      {whole.problem && <p className="history-problem">{problemText(whole.problem)}</p>}
      {showsRaw && <RawLines sessionKey={key} address={address} />}
      <div className="row-actions" data-clipped={item.clipped}>
        <IconButton
          icon={Copy}
          label="Copy item"
          tabIndex={tabIndex}
          onClick={() => copyItem(key, address)}
        />
        <IconButton
          icon={Braces}
          label="Raw lines"
          tabIndex={tabIndex}
          aria-pressed={showsRaw}
          onClick={() => reading.toggleRaw(rowKey)}
        />
      </div>
    </ItemContext>
  );
}

/** The start of a text can be read by itself. That of JSON cannot, and nor can an image that was left out. */
function isUnreadableClipped({ kind, text, images = [] }: Item): boolean {
  return images.some((image) => image.base64 === "") || (kind === "reply" && text.startsWith("{"));
}

function RawLines({ sessionKey, address }: { sessionKey: string; address: ItemAddress }): ReactNode {
  const { value: lines, problem } = useAnswer("rawLines", { key: sessionKey, address });
  const { memory } = use(ItemContext);
  if (problem) return <p className="history-problem">{problemText(problem)}</p>;
  return (
    <ItemContext value={{ words: NO_WORDS, memory }}>
      <div className="step-body raw-lines" role="group" aria-label="Raw lines">
        <p className="output-caption">As written in the log</p>
        {lines?.map((line, index) => (
          <Output key={index} text={line} language="json" part={`raw${index}`} />
        ))}
      </div>
    </ItemContext>
  );
}
