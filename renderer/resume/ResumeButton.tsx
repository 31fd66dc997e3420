import { SquareTerminal } from "lucide-react";
import type { ReactNode } from "react";
import { isDesktop } from "../ipc/client.ts";
import { useAnswer } from "../ipc/use-answer.ts";
import { Button } from "../ui/Button.tsx";

/** Resumes the selected session, which is the one with this key. */
export function ResumeButton({ sessionKey: key }: { sessionKey: string | undefined }): ReactNode {
  const cannotResume = useAnswer("resumeCommand", key === undefined ? null : { key }).value === null;
  const title = isDesktop ? "Open in its tool, in a terminal" : "Copy the command that reopens it";
  return (
    <Button
      icon={SquareTerminal}
      command="resume"
      disabled={key === undefined}
      aria-disabled={cannotResume || undefined}
      title={cannotResume ? "No command reopens this session" : title}
    >
      <span className="session-action-word">Resume</span>
    </Button>
  );
}
