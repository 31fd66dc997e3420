import { ProblemError } from "../../../../shared/problem.ts";
import type { OpenSession } from "../../../catalog/session/open-session.ts";
import { maskText } from "../../../masking/mask.ts";
import { runSummariser } from "../drafts/summariser.ts";
import { cluesToSend } from "./clues.ts";
import { asTitle } from "./names.ts";
import { textsOf } from "./requests.ts";

const REQUEST =
  "Give this session with an AI agent a title of at most 60 characters that says what the work was. Answer with the title alone.";

/** The summariser gets only the masked clues, which keeps a batch quick and cheap. */
export async function titleBySummariser(
  session: OpenSession,
  commandLine: string,
  cancelled?: AbortSignal,
): Promise<string> {
  if (!commandLine)
    throw new ProblemError("refused", "No summariser is set.", "Put its command in Settings.");
  const { branch, prompts, plans, answers, recaps, commits, pullRequests } = await cluesToSend(session);
  const parts = Object.entries({
    Branch: branch === null ? [] : [branch],
    User: prompts,
    Plan: textsOf(plans),
    Agent: [...answers, ...recaps],
    Commit: textsOf(commits),
    "Pull request": textsOf(pullRequests),
  }).flatMap(([name, texts]) => texts.map((text) => `${name}: ${text}`));
  const input = `${[REQUEST, ...parts].join("\n\n")}\n`;
  const answer = await runSummariser(session.place.host, commandLine, input, cancelled);
  // A line that ends in a colon only announces the title.
  const line = maskText(answer).replace(/^.*:\s*\n/, "");
  const [title] = asTitle(line.replace(/^[#*\s]*title:[*\s]*/i, "").replace(/^["“](.+)["”]\s*$/m, "$1"));
  if (!title) throw new ProblemError("refused", "The summariser printed no title.");
  return title;
}
