import "./button.css";
import type { LucideIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import type { CommandId } from "../../shared/commands.ts";
import { shortcutLabel } from "../commands/keys.ts";
import { runCommand } from "../commands/registry.ts";

type NativeProps = ComponentProps<"button"> & {
  /** Runs this command when clicked, and names its shortcut in the tooltip. */
  command?: CommandId;
};

type ButtonProps = NativeProps & { icon?: LucideIcon; variant?: "plain" | "primary" | "quiet" };

export function Button(props: ButtonProps): ReactNode {
  const { icon: Icon, variant = "plain", command, title, className = "", children, ...native } = props;
  const shortcut = command && shortcutLabel(command);
  return (
    <button
      type="button"
      className={`button button-${variant} ${className}`}
      title={title && shortcut ? `${title} (${shortcut})` : (title ?? shortcut)}
      onClick={command && (() => runCommand(command))}
      {...native}
    >
      {Icon && <Icon />}
      {children}
    </button>
  );
}

export function IconButton(props: NativeProps & { icon: LucideIcon; label: string }): ReactNode {
  const { label, className = "", ...rest } = props;
  return (
    <Button
      variant="quiet"
      className={`button-icon ${className}`}
      aria-label={label}
      title={label}
      {...rest}
    />
  );
}
