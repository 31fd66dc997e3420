import "./markdown.css";
import { type ReactNode, use } from "react";
import { plainText } from "../../../shared/text/terminal-text.ts";
import { handFocusBack } from "../../app/pane-focus.ts";
import { MAX_JOB_CHARS, useFormatted } from "../format/use-formatted.ts";
import { chunkEnd } from "./chunks.ts";
import { ItemContext, useOpened } from "./item-context.ts";
import { Output } from "./Output.tsx";

const PREVIEW = { lines: 8, chars: 700 };

/** Plain text until it has been formatted, and for good if that takes too long. */
export function Markdown({
  text,
  startsFolded = false,
}: {
  text: string;
  startsFolded?: boolean;
}): ReactNode {
  const { words, loadWhole } = use(ItemContext);
  const previewEnd = startsFolded ? chunkEnd(text, 0, PREVIEW) : text.length;
  const folds = previewEnd < text.length;
  const [isOpen, toggle] = useOpened("markdown", folds && words.length > 0);
  const shown = folds && !isOpen ? text.slice(0, previewEnd) : text;
  const formatted = useFormatted({ kind: "markdown", text: shown });
  if (shown.length > MAX_JOB_CHARS) return <Output text={text} language="prose" startsOpen />;
  return (
    <div className="markdown">
      {formatted ?? <p className="markdown-plain">{plainText(shown).trim()}</p>}
      {(folds || loadWhole) && (
        <button
          ref={handFocusBack}
          type="button"
          className="output-more"
          aria-expanded={folds && isOpen}
          onClick={folds ? toggle : loadWhole}
        >
          {folds && isOpen ? "Show less" : "Show all"}
        </button>
      )}
    </div>
  );
}
