import { Circle, CircleCheck, CircleDot } from "lucide-react";
import { type ReactNode, use, useMemo } from "react";
import type { Item, Todo, ToolView } from "../../../shared/model/item.ts";
import { testerOf } from "../../../shared/search/matcher.ts";
import { excerpt } from "../../../shared/text/excerpt.ts";
import { inert } from "../../../shared/text/inert.ts";
import { parseTree, treeText } from "../../../shared/text/json-tree.ts";
import { planIn } from "../../../shared/text/shown-markdown.ts";
import { withoutEscapes } from "../../../shared/text/terminal-text.ts";
import { inputText, signedLines } from "../../../shared/text/tool-text.ts";
import { useFormatted } from "../format/use-formatted.ts";
import { ItemContext } from "./item-context.ts";
import { JsonOrText } from "./JsonOrText.tsx";
import { Markdown } from "./Markdown.tsx";
import { Output } from "./Output.tsx";

const MAX_LISTED = 100;
const MAX_LINE_CHARS = 1000;
const TODO_ICONS = { open: Circle, active: CircleDot, done: CircleCheck };
const TODO_WORDS = { open: "To do", active: "In progress", done: "Done" };

/** A call's input and result, each drawn as what it is. */
export function ToolDetails({ item }: { item: Item }): ReactNode {
  const { words } = use(ItemContext);
  const { view = { kind: "other" }, tool, result } = item;
  const isFileContent = view.kind === "read" && tool?.state !== "error";
  // A view leaves out some of the input, such as a command's description, and a search may have hit that.
  const hidesMatch = words.some((word) => {
    if (view.kind === "other") return false;
    const isIn = (text: string): boolean => testerOf([word])(withoutEscapes(text));
    const shown = view.kind === "read" ? view.path : inputText(item).text;
    return !isIn(shown) && isIn(treeText(parseTree(item.text) ?? item.text));
  });
  return (
    <>
      <ToolInput view={view} item={item} />
      {hidesMatch && <JsonOrText text={item.text} part="fields" />}
      {isFileContent && <Output text={result?.text ?? ""} language={extensionOf(view.path)} part="result" />}
      {view.kind === "shell" && <Output text={result?.text ?? ""} language="terminal" part="result" />}
      {!isFileContent && view.kind !== "shell" && <JsonOrText text={result?.text ?? ""} part="result" />}
      {tool?.exitCode !== undefined && <p className="output-caption">Exit status {tool.exitCode}</p>}
    </>
  );
}

function ToolInput({ view, item }: { view: ToolView; item: Item }): ReactNode {
  switch (view.kind) {
    case "shell":
      return <Output text={view.command} language="sh" />;
    case "read":
      return <FilePath path={view.path} />;
    case "patch":
      return <Output text={view.patch} language="diff" />;
    case "write":
      return (
        <>
          <FilePath path={view.path} />
          <Output text={signedLines("+", view.text)} language="diff" />
        </>
      );
    case "edit":
      if (view.edits.length > MAX_LISTED) return <Output {...inputText(item)} />;
      return (
        <>
          <FilePath path={view.path} />
          {view.edits.map((edit, index) => (
            <EditDiff key={index} {...edit} part={`edit${index}`} />
          ))}
        </>
      );
    case "todo":
      return view.todos.length > MAX_LISTED ? (
        <JsonOrText text={item.text} />
      ) : (
        <TodoList todos={view.todos} />
      );
    case "other":
      return <OtherInput text={item.text} />;
  }
}

function OtherInput({ text }: { text: string }): ReactNode {
  const input = useMemo(() => parseTree(text), [text]);
  const plan = planIn(input);
  const fieldCount = input && Object.keys(input).length;
  // An empty result says that nothing was found, but an empty input says nothing.
  if (plan === null) return fieldCount !== 0 && <JsonOrText text={text} />;
  return (
    <>
      <Markdown text={plan} />
      {fieldCount !== 1 && (
        <JsonOrText text={JSON.stringify({ ...JSON.parse(text), plan: undefined })} part="fields" />
      )}
    </>
  );
}

function FilePath({ path }: { path: string }): ReactNode {
  return <p className="output-caption output-path">{inert(excerpt(path, MAX_LINE_CHARS))}</p>;
}

function EditDiff({ before, after, part }: { before: string; after: string; part: string }): ReactNode {
  const diff = useFormatted({ kind: "diff", before, text: after });
  const text = typeof diff === "string" ? diff : signedLines("-", before) + signedLines("+", after);
  return <Output text={text} language="diff" part={part} />;
}

function TodoList({ todos }: { todos: Todo[] }): ReactNode {
  return (
    <ul className="todos">
      {todos.map(({ text, state }, index) => {
        const Icon = TODO_ICONS[state];
        return (
          <li key={index} data-state={state}>
            <Icon role="img" aria-label={TODO_WORDS[state]} />
            {inert(excerpt(text, MAX_LINE_CHARS))}
          </li>
        );
      })}
    </ul>
  );
}

function extensionOf(path: string): string {
  return (
    path
      .slice(-20)
      .split(/[./\\]/)
      .at(-1)
      ?.toLowerCase() ?? ""
  );
}
