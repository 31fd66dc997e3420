import { type ReactNode, use, useMemo } from "react";
import { testerOf } from "../../../shared/search/matcher.ts";
import { formatCount, formatNumber } from "../../../shared/text/format-count.ts";
import { inert } from "../../../shared/text/inert.ts";
import { isBranch, parseTree, treeText } from "../../../shared/text/json-tree.ts";
import { plainText } from "../../../shared/text/terminal-text.ts";
import { handFocusBack } from "../../app/pane-focus.ts";
import { ItemContext, useRemembered } from "./item-context.ts";
import { Output } from "./Output.tsx";

const ENTRIES_AT_A_TIME = 50;
const MAX_OPEN_ENTRIES = 8;
const MAX_INLINE_CHARS = 200;

/** A JSON object or array as a tree that folds; an empty one, or anything else, as terminal output. */
export function JsonOrText({ text, part = "text" }: { text: string; part?: string }): ReactNode {
  const { words } = use(ItemContext);
  const tree = useMemo(() => parseTree(text), [text]);
  if (!tree || Object.keys(tree).length === 0) return <Output text={text} language="terminal" part={part} />;
  // A fold could hide the match of a search, and so could JSON's quotes and escapes.
  if (words.length > 0) {
    const unfolded = treeText(tree);
    const hasMatch = (form: string): boolean => words.some((word) => testerOf([word])(form));
    if (hasMatch(plainText(unfolded))) return <Output text={unfolded} language="terminal" part={part} />;
    if (hasMatch(text)) return <Output text={text} language="json" part={part} />;
  }
  return (
    <div className="output json">
      <Entries value={tree} depth={0} part={part} />
    </div>
  );
}

function Entries({ value, depth, part }: { value: object; depth: number; part: string }): ReactNode {
  const [shown = ENTRIES_AT_A_TIME, setShown] = useRemembered<number>(`${part}#`);
  const entries: [string, unknown][] = Object.entries(value);
  return (
    <>
      {entries.slice(0, shown).map(([name, child], index) => (
        <JsonMember key={name} name={name} value={child} depth={depth} part={`${part}.${index}`} />
      ))}
      {entries.length > shown && (
        <button
          ref={handFocusBack}
          type="button"
          className="output-more"
          onClick={() => setShown(shown + ENTRIES_AT_A_TIME)}
        >
          Show more ({formatNumber(entries.length - shown)} left)
        </button>
      )}
    </>
  );
}

type JsonMemberProps = { name: string; value: unknown; depth: number; part: string };

function JsonMember({ name, value, depth, part }: JsonMemberProps): ReactNode {
  if (isBranch(value)) return <Branch name={name} value={value} depth={depth} part={part} />;
  const text = String(value);
  const isBlock = text.length > MAX_INLINE_CHARS || text.includes("\n");
  return (
    <div>
      <span className="json-name">{inert(name)}: </span>
      {isBlock ? (
        <Output text={text} language="terminal" part={part} />
      ) : (
        <span className={typeof value === "string" ? undefined : "hljs-literal"}>
          {plainText(text) || '""'}
        </span>
      )}
    </div>
  );
}

function Branch({ name, value, depth, part }: JsonMemberProps & { value: object }): ReactNode {
  const size = Object.keys(value).length;
  const [isOpen = depth === 0 && size > 0 && size <= MAX_OPEN_ENTRIES, setOpen] =
    useRemembered<boolean>(part);
  return (
    <details open={isOpen} onToggle={({ currentTarget: { open } }) => open !== isOpen && setOpen(open)}>
      <summary className="json-name">
        {inert(name)}: {formatCount(size, Array.isArray(value) ? "item" : "field")}
      </summary>
      {isOpen && <Entries value={value} depth={depth + 1} part={part} />}
    </details>
  );
}
