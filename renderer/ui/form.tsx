import "./form.css";
import { type ReactNode, useId } from "react";

type Props<Value extends string> = {
  label: string;
  options: Record<Value, string>;
  value: Value;
  onChange: (value: Value) => void;
};

/** Radio buttons drawn as one segmented control. */
export function Choice<Value extends string>({ label, options, value, onChange }: Props<Value>): ReactNode {
  const name = useId();
  return (
    <div className="form-line" role="radiogroup" aria-label={label}>
      <span>{label}</span>
      <div className="choice">
        {(Object.keys(options) as Value[]).map((option) => (
          <label key={option}>
            <input type="radio" name={name} checked={option === value} onChange={() => onChange(option)} />
            {options[option]}
          </label>
        ))}
      </div>
    </div>
  );
}

type CheckboxProps = { label: string; hint: string; checked: boolean; onChange: (checked: boolean) => void };

export function Checkbox({ label, hint, checked, onChange }: CheckboxProps): ReactNode {
  return (
    <label className="form-line">
      <span>
        {label} <span className="form-hint">{hint}</span>
      </span>
      <input type="checkbox" checked={checked} onChange={(event) => onChange(event.target.checked)} />
    </label>
  );
}
