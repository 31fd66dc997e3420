import type { Item } from "../model/item.ts";

export const TODO_BOXES = { open: "[ ]", active: "[>]", done: "[x]" };

export type InputText = { language: "" | "sh" | "diff" | "json"; text: string };

/** An item's own text, or a call's input in the form that people know it by. */
export function inputText({ view, text, tool }: Item): InputText {
  switch (view?.kind) {
    case "shell":
      return { language: "sh", text: view.command };
    case "patch":
      return { language: "diff", text: view.patch };
    case "write":
      return { language: "diff", text: `+++ ${view.path}\n${signedLines("+", view.text)}` };
    case "edit": {
      const edits = view.edits.map(
        (edit) => `@@\n${signedLines("-", edit.before)}${signedLines("+", edit.after)}`,
      );
      return { language: "diff", text: `+++ ${view.path}\n${edits.join("")}` };
    }
    case "todo":
      return {
        language: "",
        text: view.todos.map((todo) => `${TODO_BOXES[todo.state]} ${todo.text}`).join("\n"),
      };
    default:
      return { language: tool && /^[[{]/.test(text) ? "json" : "", text };
  }
}

/** Lines as one side of a diff. */
export function signedLines(sign: "+" | "-" | " ", text: string): string {
  return text && `${sign}${text.replace(/\n$/, "").replaceAll("\n", `\n${sign}`)}\n`;
}
