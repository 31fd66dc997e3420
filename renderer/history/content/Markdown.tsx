import "./markdown.css";
import { type ReactNode, use } from "react";
import { plainText } from "../../../shared/text/terminal-text.ts";
import { useFormatted } from "../format/use-formatted.ts";
import { ItemContext } from "./item-context.ts";
import { Output } from "./Output.tsx";

const MAX_MARKDOWN_CHARS = 60_000;

/** Plain text until it has been formatted, and for good if that takes too long. */
export function Markdown({ text }: { text: string }): ReactNode {
  const { loadWhole } = use(ItemContext);
  const isHuge = text.length > MAX_MARKDOWN_CHARS;
  const formatted = useFormatted(isHuge ? null : { kind: "markdown", text });
  if (isHuge) return <Output text={text} language="prose" startsOpen />;
  return (
    <div className="markdown">
      {formatted ?? <p className="markdown-plain">{plainText(text).trim()}</p>}
      {loadWhole && (
        <button type="button" className="output-more" onClick={loadWhole}>
          Show all
        </button>
      )}
    </div>
  );
}
