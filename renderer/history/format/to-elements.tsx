import type { Root } from "hast";
import { type Components, toJsxRuntime } from "hast-util-to-jsx-runtime";
import type { ComponentProps, MouseEvent, ReactNode } from "react";
import { Fragment, jsx, jsxs } from "react/jsx-runtime";
import { openLink } from "../../ipc/host.ts";

/** A reply's headings are no part of the window's outline. */
const heading = (size: "large" | "small") =>
  function Heading({ children }: ComponentProps<"h1">): ReactNode {
    return <p className={`markdown-heading-${size}`}>{children}</p>;
  };

function Link({ href = "", children }: ComponentProps<"a">): ReactNode {
  const open = (event: MouseEvent): void => {
    event.preventDefault();
    openLink(href);
  };
  return (
    <a href={href} title={href} rel="noreferrer" draggable={false} onClick={open}>
      {children ?? href}
    </a>
  );
}

const components: Partial<Components> = {
  a: Link,
  h1: heading("large"),
  h2: heading("large"),
  h3: heading("small"),
  h4: heading("small"),
  h5: heading("small"),
  h6: heading("small"),
  th: ({ children }) => (children ? <th>{children}</th> : <td />),
  input: ({ checked }) => <input type="checkbox" aria-label="Done" checked={checked ?? false} disabled />,
};

/** A tree of one text comes back as that string. */
export function toElements(tree: Root): ReactNode {
  const [only] = tree.children;
  if (tree.children.length === 1 && only?.type === "text") return only.value;
  return toJsxRuntime(tree, { Fragment, jsx, jsxs, components });
}
