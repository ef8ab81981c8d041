import { Command } from "@commander-js/extra-typings";

export const policy = new Command("policy").description("try a policy before it is saved");

policy
  .command("check")
  .description("validate a policy and ask what it would decide, offline; exit code 1 if it is invalid or refuses")
  .argument("[model]", "such as account.move")
  .argument("[operation]", "read, create, write, unlink, call or schema")
  .argument("[method]", "for call, such as action_post")
  .option("--file <file>", "the policy document, or - for stdin; without it, the profile alone")
  .option("--profile <name>", "readonly, standard, builder or full", "standard")
  .option("--readonly", "as on a tenant in read-only mode", false)
  .action(async (model, operation, method, options) => {
    const { tryPolicy } = await import("../try-policy.ts");
    await tryPolicy(model === undefined ? undefined : { model, operation, method }, options);
  });
