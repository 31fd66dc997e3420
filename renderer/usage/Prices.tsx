import { type ReactNode, useId } from "react";
import type { Price } from "../../shared/model/settings.ts";
import { TOKEN_KINDS } from "../../shared/model/usage.ts";
import { inert } from "../../shared/text/inert.ts";
import { handFocusBack } from "../app/pane-focus.ts";
import { changeSettings, useSettings } from "../store/settings.ts";
import { Button } from "../ui/Button.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { Notice } from "../ui/Notice.tsx";
import { closeOverlay, showOverlay } from "../ui/overlay.ts";

/** The models that have no price, and those that have the user's. A click on one sets it. */
export function PriceNotices({ unpriced }: { unpriced: string[] }): ReactNode {
  const prices = useSettings((state) => state.settings?.prices) ?? {};
  const buttons = (models: string[]): ReactNode =>
    models.map((model) => (
      <Button
        key={model}
        ref={handFocusBack}
        onClick={() =>
          showOverlay(
            <PriceDialog model={model} price={Object.hasOwn(prices, model) ? prices[model] : undefined} />,
          )
        }
      >
        {inert(model)}
      </Button>
    ));
  return (
    <>
      {unpriced.length > 0 && (
        <Notice tone="aborted">
          <span className="usage-models">
            The cost leaves out models that have no price. Set one for {buttons(unpriced)}
          </span>
        </Notice>
      )}
      {Object.keys(prices).length > 0 && (
        <Notice>
          <span className="usage-models">Your own prices apply to {buttons(Object.keys(prices))}</span>
        </Notice>
      )}
    </>
  );
}

function PriceDialog({ model, price }: { model: string; price: Price | undefined }): ReactNode {
  const formId = useId();
  function set(next: Price | null): void {
    changeSettings({ setPrice: { model, price: next } });
    closeOverlay();
  }
  function save(form: FormData): void {
    const dollars = (kind: keyof Price): number | undefined =>
      form.get(kind) === "" ? undefined : Number(form.get(kind));
    set({
      input: dollars("input") ?? 0,
      output: dollars("output") ?? 0,
      cacheRead: dollars("cacheRead"),
      cacheWrite: dollars("cacheWrite"),
    });
  }
  const actions = (
    <>
      {price && <Button onClick={() => set(null)}>Remove price</Button>}
      <Button onClick={closeOverlay}>Cancel</Button>
      <Button variant="primary" type="submit" form={formId}>
        Save
      </Button>
    </>
  );
  return (
    <Dialog title={`Price of ${inert(model)}`} actions={actions}>
      <form
        id={formId}
        className="usage-price"
        onSubmit={(event) => {
          event.preventDefault();
          save(new FormData(event.currentTarget));
        }}
      >
        <p className="muted">
          Dollars for a million tokens. It applies to every call of this model, past ones too.
        </p>
        {TOKEN_KINDS.map(([kind, label]) => (
          <label key={kind} className="form-line">
            {label}
            <input
              className="field"
              name={kind}
              type="number"
              min={0}
              step="any"
              required={!kind.startsWith("cache")}
              placeholder={kind.startsWith("cache") ? "As input" : undefined}
              defaultValue={price?.[kind]}
              data-autofocus={kind === "input" || undefined}
            />
          </label>
        ))}
      </form>
    </Dialog>
  );
}
