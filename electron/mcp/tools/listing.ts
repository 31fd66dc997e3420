// The tools that list sessions.
import { z } from "zod";
import { formatCount } from "../../../shared/text/format-count.ts";
import { timeText } from "../../../shared/text/local-day.ts";
import { needSentence } from "../../../shared/text/need-text.ts";
import { filterOf, filters } from "../arguments.ts";
import { headings, joined, sessionFacts, sessionHeading } from "../lines.ts";
import { describing, tool } from "../tool.ts";

export const list = tool({
  description: describing("sessions"),
  input: { ...filters.shape, subAgents: z.boolean().optional().describe("List sub-agents too.") },
  async rows({ subAgents, ...filter }, history) {
    const { sessions } = await history.ask("sessions", filterOf(filter));
    const keys = new Set<string | undefined>(sessions.map(({ key }) => key));
    const shown = sessions.filter(({ parentKey }) => subAgents || !keys.has(parentKey));
    const hidden = sessions.length - shown.length;
    const isOfMany = new Set(shown.map(({ repository }) => repository)).size > 1;
    const under = joined(
      formatCount(shown.length, "session"),
      hidden && `${formatCount(hidden, "sub-agent")} not listed`,
    );
    return shown.map((session) => ({
      under,
      text: `${sessionHeading(session)}\n${joined(sessionFacts(session), isOfMany && session.repository)}`,
    }));
  },
});

export const inbox = tool({
  description: describing("inbox"),
  input: { older: z.boolean().optional().describe("Also what is over a week old.") },
  none: "Nothing needs a person.",
  async rows({ older }, history) {
    const entries = await history.ask("inbox", { withOlder: older });
    const headingOf = await headings(history);
    return entries
      .filter(({ shelf }) => shelf !== "dismissed")
      .map((entry) => ({
        under: headingOf(entry.key),
        text: joined(
          entry.kind,
          `loop ${entry.loop + 1}`,
          timeText(entry.at),
          needSentence(entry, Date.now()),
        ),
      }));
  },
});
