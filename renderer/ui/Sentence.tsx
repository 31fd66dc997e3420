import "./sentence.css";
import type { ReactNode } from "react";
import { codeSpanParts } from "../../shared/text/code-span.ts";
import { plainText } from "../../shared/text/terminal-text.ts";

/** A verdict or finding, whose only markup is code in backticks. */
export function Sentence({ text }: { text: string }): ReactNode {
  return (
    <span className="sentence">
      {codeSpanParts(plainText(text)).map((part, index) =>
        part.isCode ? <code key={index}>{part.text}</code> : part.text,
      )}
    </span>
  );
}
