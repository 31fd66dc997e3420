import { once } from "node:events";
import { styleText } from "node:util";
import type { Status } from "../../shared/model/status.ts";
import { inert } from "../../shared/text/inert.ts";
import { inertJson } from "../../shared/text/json-escape.ts";
import { errorCode } from "../files/file-errors.ts";

type Style = Parameters<typeof styleText>[0];

const STATUS_LOOKS: Record<Status, [icon: string, style: Style]> = {
  running: ["●", "blue"],
  completed: ["✓", "green"],
  aborted: ["■", "yellow"],
  failed: ["✗", "red"],
  rejected: ["⊘", "magenta"],
};

/** A reader that has seen enough, such as `head`, is no failure. */
export function exitQuietlyOnClosedPipe(): void {
  process.stdout.on("error", (error) => {
    if (errorCode(error) !== "EPIPE") warn(`Cannot write the output: ${error.message}`);
    process.exit(errorCode(error) === "EPIPE" ? 0 : 1);
  });
  // With `2>&1` the messages lose their reader too, and there is nowhere left to say so.
  process.stderr.on("error", () => undefined);
}

export async function write(text: string): Promise<void> {
  if (!process.stdout.write(text)) await once(process.stdout, "drain");
}

export function printLines(lines: string[]): Promise<void> {
  return write(lines.map((line) => `${line}\n`).join(""));
}

export function toJson(value: unknown): string {
  return inertJson(JSON.stringify(value));
}

export function printJson(value: unknown): Promise<void> {
  return write(`${toJson(value)}\n`);
}

export function warn(message: string): void {
  process.stderr.write(`${inert(message)}\n`);
}

/** Session text on one line that a terminal only shows. */
export function plain(text: string): string {
  return inert(text).replace(/[\n\t]+/g, " ");
}

/** Colours only on a terminal, and not under NO_COLOR. */
export function styled(style: Style, text: string): string {
  return styleText(style, text, { stream: process.stdout });
}

export function statusText(status: Status | null, width = 0): string {
  if (status === null) return "  no loops".padEnd(width);
  const [icon, style] = STATUS_LOOKS[status];
  return styled(style, `${icon} ${status}`.padEnd(width));
}
