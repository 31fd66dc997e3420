import { type ReactNode, use, useLayoutEffect, useRef } from "react";
import { LINE_NUMBER, withBlankLineNumbers } from "../../../shared/text/line-numbers.ts";
import { plainText } from "../../../shared/text/terminal-text.ts";
import type { Job } from "../format/job.ts";
import { useFormatted } from "../format/use-formatted.ts";
import { ItemContext } from "./item-context.ts";

const DIFF_HEADING = /^(@@|\*\*\* |\+\+\+ |--- a\/|diff --git )/;
const DIFF_SIDES: Record<string, string> = { "+": "added", "-": "removed" };

type Props = { text: string; language: string; part: string };

/** A piece of text that is small enough to format and draw at once. */
export function Chunk({ text, language, part }: Props): ReactNode {
  if (language === "diff") return <DiffLines text={text} />;
  if (!isNumbered(text, language)) return <Coloured text={text} language={language} />;
  return <NumberedLines text={text} language={language} part={part} />;
}

/** These do not wrap, so the reader's place includes how far to the right they are scrolled. */
function NumberedLines({ text, language, part }: Props): ReactNode {
  const { memory } = use(ItemContext);
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const leftPx = memory?.get(part);
    if (typeof leftPx === "number") box.current?.scrollTo({ left: leftPx });
  }, [memory, part]);
  const lines = text.replace(/\n$/, "").split("\n");
  return (
    <div
      ref={box}
      className="numbered"
      role="group"
      aria-label="File content"
      tabIndex={0}
      onScroll={({ currentTarget }) => memory?.set(part, currentTarget.scrollLeft)}
    >
      <pre className="numbered-gutter" aria-hidden>
        {lines.map((line) => LINE_NUMBER.exec(line)?.[1] ?? "").join("\n")}
      </pre>
      <Coloured text={lines.map((line) => line.replace(LINE_NUMBER, "")).join("\n")} language={language} />
    </div>
  );
}

/** What a chunk reads as, without drawing it. */
export function shownText(text: string, language: string): string {
  return plainText(isNumbered(text, language) ? withBlankLineNumbers(text) : text);
}

function isNumbered(text: string, language: string): boolean {
  return language !== "terminal" && language !== "prose" && language !== "diff" && LINE_NUMBER.test(text);
}

function Coloured({ text, language }: { text: string; language: string }): ReactNode {
  return <pre>{useFormatted(jobFor(text, language)) ?? plainText(text)}</pre>;
}

function jobFor(text: string, language: string): Job | null {
  if (language === "prose") return null;
  if (language === "terminal") return text.includes("\x1b[") ? { kind: "terminal", text } : null;
  return { kind: "code", text, language };
}

function DiffLines({ text }: { text: string }): ReactNode {
  const lines = plainText(text).replace(/\n$/, "").split("\n");
  return (
    <pre className="diff">
      {lines.map((line, index) => (
        <span key={index} data-side={DIFF_HEADING.test(line) ? "heading" : DIFF_SIDES[line.charAt(0)]}>
          {`${line}\n`}
        </span>
      ))}
    </pre>
  );
}
