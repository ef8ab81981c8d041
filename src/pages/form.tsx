import { type Child, createContext, type JSX, useContext } from "hono/jsx";
import type { FailureBody } from "../failure.ts";
import { mistakesIn } from "./form-input.ts";

/** A form as it was sent, and what was wrong with it. */
export type Sent = { typed: URLSearchParams; error?: FailureBody };

/** `path` is the page's, which its actions are under. */
export const PageState = createContext<{ path: string; sent?: Sent }>({ path: "" });
export const FormState = createContext<Sent | undefined>(undefined);

/** Posts to one of its page's actions. If that fails, its fields show what was typed and what is wrong. */
export function Form({ action, draft, children }: { action: string; draft?: Sent; children: Child }) {
  const { path, sent } = useContext(PageState);
  return (
    <form method="post" action={`${path}/${action}`}>
      <input type="hidden" name="form" value={action} />
      <FormState.Provider value={sent?.typed.get("form") === action ? sent : draft}>{children}</FormState.Provider>
    </form>
  );
}

type ButtonProps = { look?: "main" | "danger"; children: Child };

export function Submit({ look = "main", children }: ButtonProps) {
  return (
    <div class="buttons">
      <button type="submit" class={look}>
        {children}
      </button>
    </div>
  );
}

/** A form that is one button. `about` tells it from its like for those who cannot see its row. */
export function Action({
  action,
  values = {},
  about,
  look,
  children,
}: ButtonProps & { action: string; values?: Record<string, string>; about?: string }) {
  return (
    <Form action={action}>
      {Object.entries(values).map(([name, value]) => (
        <input type="hidden" name={name} value={value} />
      ))}
      <button type="submit" class={look}>
        {children}
        {about && <span class="unseen"> {about}</span>}
      </button>
    </Form>
  );
}

export function Hidden({ name, value }: { name: string; value: string }) {
  return <input type="hidden" name={name} value={useContext(FormState)?.typed.get(name) ?? value} />;
}

type Labelled = { name: string; label: string; hint?: Child };
/** `isSecret` keeps what was typed from being shown again. */
type Valued = Labelled & { value?: string; isSecret?: boolean };

export function Input({ name, label, hint, value, isSecret, ...attributes }: Valued & JSX.IntrinsicElements["input"]) {
  return (
    <Field {...{ name, label, hint, value }} isSecret={isSecret || attributes.type === "password"}>
      {(common, shown) => <input autocomplete="off" autocapitalize="none" {...attributes} {...common} value={shown} />}
    </Field>
  );
}

export function TextArea({ rows = 3, ...field }: Valued & { rows?: number }) {
  return (
    <Field {...field}>
      {(common, shown) => (
        // Browsers drop a line break that comes first.
        <textarea {...common} rows={rows} spellcheck={false} autocapitalize="none">{`\n${shown}`}</textarea>
      )}
    </Field>
  );
}

/** `options` maps each value to its label. */
export function Select({ options, ...field }: Valued & { options: Record<string, string> }) {
  return (
    <Field {...field}>
      {(common, shown) => (
        <select {...common}>
          {Object.entries(options).map(([value, label]) => (
            <option value={value} selected={value === shown}>
              {label}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

type Control = (common: Record<string, string | boolean | undefined>, shown: string) => Child;

function Field({ name, label, hint, value = "", isSecret, children }: Valued & { children: Control }) {
  const sent = useContext(FormState);
  const mistake = mistakesIn(sent?.error).get(name);
  const id = `field-${name}`;
  const common = {
    id,
    name,
    autofocus: Boolean(mistake),
    "aria-invalid": mistake && "true",
    "aria-describedby": [hint && `${id}-hint`, mistake && `${id}-mistake`].filter(Boolean).join(" ") || undefined,
  };
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {hint && <small id={`${id}-hint`}>{hint}</small>}
      {children(common, isSecret ? "" : (sent?.typed.get(name) ?? value))}
      <Mistake name={name} />
    </div>
  );
}

export function Group({ name, label, hint, children }: Labelled & { children: Child }) {
  return (
    <fieldset
      aria-describedby={mistakesIn(useContext(FormState)?.error).has(name) ? `field-${name}-mistake` : undefined}
    >
      <legend>{label}</legend>
      {hint && <small>{hint}</small>}
      {children}
      <Mistake name={name} />
    </fieldset>
  );
}

type ChoiceProps = Labelled & { type?: "checkbox" | "radio"; value?: string; checked?: boolean };

export function Choice({ type = "checkbox", name, value = "on", label, hint, checked }: ChoiceProps) {
  const sent = useContext(FormState);
  return (
    <label class="choice">
      <input type={type} name={name} value={value} checked={sent ? sent.typed.has(name, value) : checked} />
      <span>
        {label}
        {hint && <small>{hint}</small>}
      </span>
    </label>
  );
}

function Mistake({ name }: { name: string }) {
  const mistake = mistakesIn(useContext(FormState)?.error).get(name);
  if (!mistake) return null;
  return (
    <p class="mistake" id={`field-${name}-mistake`}>
      {mistake}
    </p>
  );
}
