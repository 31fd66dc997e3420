import "./output.css";
import { Copy } from "lucide-react";
import { type ReactNode, use, useMemo } from "react";
import { testerOf } from "../../../shared/search/matcher.ts";
import { withBlankLineNumbers } from "../../../shared/text/line-numbers.ts";
import { withoutEscapes } from "../../../shared/text/terminal-text.ts";
import { copyText } from "../../ipc/host.ts";
import { Chunk } from "./Chunk.tsx";
import { chunkEnd, chunkStarts } from "./chunks.ts";
import { ItemContext, useOpened } from "./item-context.ts";
import { ScrolledChunks } from "./ScrolledChunks.tsx";

const PREVIEW = { lines: 16, chars: 1600 };
const CHUNK = { lines: 120, chars: 6000 };
const MAX_INLINE_CHUNKS = 3;

type Props = {
  text: string;
  /** A programming language or file extension, or `prose`, `diff` or `terminal`. */
  language: string;
  /** Tells it from the other parts of its item. */
  part?: string;
  startsOpen?: boolean;
};

/** Literal text of any size: its first lines, and on request all of it. */
export function Output({ text: whole, language, part = "text", startsOpen }: Props): ReactNode {
  const { words, loadWhole } = use(ItemContext);
  const text = whole.trimEnd();
  const previewEnd = chunkEnd(text, 0, PREVIEW);
  const isLong = previewEnd < text.length;
  const hasMatch = useMemo(() => holdsAny(whole, words), [whole, words]);
  const [isOpened, toggle] = useOpened(part, hasMatch, startsOpen);
  const isOpen = isLong && isOpened;
  if (text === "") return null;

  return (
    <div className="output" data-language={language}>
      {isOpen ? (
        <AllChunks text={text} language={language} part={`${part}@`} />
      ) : (
        <Chunk text={text.slice(0, previewEnd)} language={language} part={`${part}<`} />
      )}
      {isLong && (
        <div className="output-foot">
          <button type="button" className="output-more" aria-expanded={isOpen} onClick={toggle}>
            {isOpen ? "Show less" : "Show all"}
          </button>
          {isOpen && !loadWhole && (
            <button
              type="button"
              className="output-more"
              onClick={() => copyText(withoutEscapes(whole), "the text")}
            >
              <Copy /> Copy all
            </button>
          )}
        </div>
      )}
    </div>
  );
}

function holdsAny(text: string, words: string[]): boolean {
  if (words.length === 0) return false;
  const shown = withoutEscapes(text);
  const forms = [shown, withBlankLineNumbers(shown)];
  return words.some((word) => forms.some(testerOf([word])));
}

function AllChunks(props: { text: string; language: string; part: string }): ReactNode {
  const { text, language, part } = props;
  const starts = useMemo(() => chunkStarts(text, CHUNK), [text]);
  if (starts.length > MAX_INLINE_CHUNKS) return <ScrolledChunks {...props} starts={starts} />;
  return starts.map((start, index) => (
    <Chunk key={start} text={text.slice(start, starts[index + 1])} language={language} part={part + index} />
  ));
}
