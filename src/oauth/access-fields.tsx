import { Choice, Group, Select } from "../pages/form.tsx";
import { DURATIONS } from "./durations.ts";

/** What a new connection may do, and for how long. */
export function AccessFields({ mayWrite }: { mayWrite: boolean }) {
  return (
    <>
      <Group name="access" label="Access, within your own rights in Odoo">
        {mayWrite && <Choice type="radio" name="access" value="write" label="Read and write" checked />}
        <Choice type="radio" name="access" value="read" label="Read only" checked={!mayWrite} />
      </Group>
      <Select name="duration" label="Stay connected for" options={DURATIONS} value="month" />
    </>
  );
}
