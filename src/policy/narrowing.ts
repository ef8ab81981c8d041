import type { Policy, Profile } from "./document.ts";

const SEES: Record<Profile, number> = { readonly: 0, standard: 0, builder: 1, full: 2 };

/** Whether `after` may hide something that `before` showed. Rules about changes, tools and approvals never do. */
export function hidesMore(before: Policy, after: Policy): boolean {
  const closes = ([key, { read }]: [string, { read?: boolean }]) =>
    read === false && before.models[key]?.read !== false;
  const endsOpening = ([key, { read, expires }]: [string, { read?: boolean; expires?: string }]) =>
    read === true &&
    (after.models[key]?.read !== true || (after.models[key].expires ?? "never") < (expires ?? "never"));
  return (
    SEES[after.profile] < SEES[before.profile] ||
    after.fields.withhold.some((entry) => !before.fields.withhold.includes(entry)) ||
    Object.entries(after.models).some(closes) ||
    Object.entries(before.models).some(endsOpening)
  );
}
