import { Bug } from "lucide-react";
import { Component, type ReactNode } from "react";
import { toProblem } from "../../shared/problem.ts";
import { Button } from "../ui/Button.tsx";
import { EmptyState } from "../ui/EmptyState.tsx";

type Props = { /** A new value tries the children again. */ resetBy?: string; children: ReactNode };
type State = { failure: string | null; resetBy?: string };

/** Keeps a fault in one pane from blanking the window. */
export class Fallback extends Component<Props, State> {
  override state: State = { failure: null };

  static getDerivedStateFromError(error: unknown): State {
    return { failure: toProblem(error).message };
  }

  static getDerivedStateFromProps({ resetBy }: Props, state: State): State | null {
    return resetBy === state.resetBy ? null : { failure: null, resetBy };
  }

  override render(): ReactNode {
    if (this.state.failure === null) return this.props.children;
    const retry = <Button onClick={() => this.setState({ failure: null })}>Try again</Button>;
    return (
      <EmptyState icon={Bug} title="Loopscope could not draw this" actions={retry}>
        {this.state.failure}
      </EmptyState>
    );
  }
}
