import type { Need } from "../../../shared/model/inbox.ts";
import type { Body } from "../../../shared/model/item.ts";
import { codeSpan, commandLine } from "../../../shared/text/code-span.ts";
import { headlineInProject } from "../../../shared/text/headline-in-project.ts";
import { STATUS_OF_CAUSE } from "../../../shared/model/status.ts";
import { outcomeOf } from "../../catalog/session/outcome.ts";
import type { Session } from "../../catalog/session/session.ts";
import { errorCode } from "../../files/file-errors.ts";
import { ProblemError } from "../../../shared/problem.ts";
import { LogBodies } from "../../stores/body-loader.ts";
import { questionsOfCall } from "../../sources/transcript/question-call.ts";
import { viewOfCall } from "../../sources/transcript/tool-view.ts";
import type { Content } from "../../stores/outline.ts";
import { questionOf } from "./question.ts";
import { remedyOf } from "./remedy.ts";

export function lastEndOf({ digest, summary }: Session): number {
  return digest.loops.at(-1)?.endedAt ?? summary.updatedAt;
}

/** What the last loop left for the person to do. It reads two lines of the log at most. */
export function endedNeedOf(session: Session): Need | null {
  const { digest, writer, header } = session;
  const last = digest.loops.at(-1);
  if (!last || digest.lastLoop.abandoned) return null;
  const { cause } = outcomeOf(last, writer);
  const place = { loop: digest.loops.length - 1, item: cause?.item ?? null, at: lastEndOf(session) };
  if (cause) {
    if (cause.kind === "cancelled" || STATUS_OF_CAUSE[cause.kind] === "rejected") return null;
    const remedy = remedyOf(cause, digest.lastLoop, place.at);
    return {
      kind: "stopped",
      event: cause.kind,
      cause,
      ...remedy,
      detail: withCommand(session, remedy.detail),
      ...place,
    };
  }
  // A sub-agent asks its parent.
  const question = header.parent ? null : lastQuestionOf(session);
  return question && { kind: "question", event: "question", action: "Answer", ...place, ...question };
}

function lastQuestionOf(session: Session): { detail: string; item?: number } | null {
  const { openQuestion, answer } = session.digest.lastLoop;
  const inCall = openQuestion && questionsOfCall(bodyOf(session, openQuestion.input).input);
  if (inCall) return { detail: inCall, item: openQuestion.item };
  const inReply = questionOf(bodyOf(session, answer).text);
  return inReply ? { detail: inReply } : null;
}

/** A verdict names only the tool, and the person wants to know which command. */
function withCommand(session: Session, detail: string): string {
  const { openCall } = session.digest.lastLoop;
  const view = openCall && viewOfCall(openCall.name, bodyOf(session, openCall.input));
  if (!openCall || view?.kind !== "shell") return detail;
  const command = headlineInProject(session.header.project, commandLine(view.command));
  return detail.replace(codeSpan(openCall.name), () => codeSpan(command, 60));
}

function bodyOf({ path, source }: Session, content: Content | undefined): Body {
  using bodies = new LogBodies(path, source);
  try {
    return content ? bodies.body(content) : { text: "" };
  } catch (error) {
    // The file went a moment ago, and the catalog is about to say so.
    if (error instanceof ProblemError || errorCode(error)) return { text: "" };
    throw error;
  }
}
