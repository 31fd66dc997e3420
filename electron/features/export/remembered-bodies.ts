import type { Body } from "../../../shared/model/item.ts";
import type { Session } from "../../catalog/session/session.ts";
import { LogBodies } from "../../stores/body-loader.ts";
import type { Content } from "../../stores/outline.ts";

/** An export holds every body anyway, so masking need not read them from the file again. */
export class RememberedBodies extends LogBodies {
  readonly #bodies = new Map<Content, Body>();

  constructor({ path, source }: Session) {
    super(path, source);
  }

  override body(content: Content): Body {
    const body = this.#bodies.get(content) ?? super.body(content);
    this.#bodies.set(content, body);
    return body;
  }
}
