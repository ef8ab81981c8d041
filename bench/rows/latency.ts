import { compared, interleave } from "../measure.ts";
import { withFloors } from "../search.ts";

export function latency({ gateway, odoo }) {
  return withFloors(gateway, odoo, async (tasks) => {
    const { ours, direct, same, forwarded } = await interleave(tasks, { rounds: 300, warmUp: 100 });
    return [
      compared("Search for 10 contacts", ours, direct, "1.15×"),
      compared("The same with its total, directly", same, direct),
      compared("The same with its total, through an empty Worker", forwarded, direct),
    ];
  });
}
