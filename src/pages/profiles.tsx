import { PROFILES, type Profile } from "../policy/document.ts";
import { Choice, Group } from "./form.tsx";

const MEANINGS: Record<Profile, [label: string, meaning: string]> = {
  readonly: ["Read only", "The assistant can look, and change nothing."],
  standard: [
    "Standard",
    "It can create and change records and press ordinary buttons. Deleting, sending messages and sensitive or bulk changes wait for a person.",
  ],
  builder: [
    "Builder",
    "As standard, and it can ask to add fields, automations and server code. Each waits for a person, but approved code can do anything in Odoo, whatever the policy says.",
  ],
  full: [
    "Full",
    "Nothing waits for approval, and secrets, users and rights are open to whoever has them in Odoo. Only the operator grants it.",
  ],
};

export function profileLabel(profile: Profile): string {
  return MEANINGS[profile][0];
}

export function ProfileChoice({ value = "standard", offersFull }: { value?: Profile; offersFull: boolean }) {
  return (
    <Group name="profile" label="Profile" hint="What an assistant may do, within each person's own rights in Odoo.">
      {PROFILES.filter((profile) => offersFull || profile !== "full").map((profile) => {
        const [label, hint] = MEANINGS[profile];
        return <Choice type="radio" name="profile" value={profile} {...{ label, hint }} checked={profile === value} />;
      })}
    </Group>
  );
}
