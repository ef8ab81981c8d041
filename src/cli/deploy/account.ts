// A Cloudflare account, as wrangler tells of it. An answer that is not exactly as expected is a failure, never a "no".
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import * as z from "zod";
import { Failure } from "../../failure.ts";
import { parseJson } from "../../json.ts";
import { run } from "../process/children.ts";
import { wranglerCommand } from "../wrangler/command.ts";
import { writeConfig } from "../wrangler/config.ts";

const names = z.array(z.object({ name: z.string() })).transform((items) => items.map(({ name }) => name));
const count = z.tuple([z.object({ results: z.tuple([z.object({ tenants: z.int() })]) })]);
const uploaded = z.object({ type: z.literal("deploy"), version_id: z.string(), targets: z.array(z.string()) });

type Answer = { ok: boolean; stdout: string; output: string };

export class Account {
  readonly names: { worker: string; database: string; bucket: string };
  readonly #directory: string;

  /** `directory` is private, and is removed afterwards. */
  constructor(name: string, directory: string) {
    this.names = { worker: name, database: name, bucket: `${name}-files` };
    this.#directory = directory;
    writeConfig(directory, this.names);
  }

  /** The names of the Worker's secrets, or nothing if there is no such Worker. */
  async secrets(): Promise<string[] | undefined> {
    const answer = await this.#wrangler("secret", "list", "--format=json");
    if (!answer.ok && answer.output.includes(`Worker "${this.names.worker}" not found.`)) return;
    return read(answer, names, "list the Worker's secrets");
  }

  async hasDatabase(): Promise<boolean> {
    return read(await this.#wrangler("d1", "list", "--json"), names, "list the databases").includes(
      this.names.database,
    );
  }

  async createDatabase(): Promise<void> {
    succeeded(await this.#wrangler("d1", "create", this.names.database), "create the database");
  }

  async migrate(): Promise<void> {
    succeeded(await this.#wrangler("d1", "migrations", "apply", "DB", "--remote"), "migrate the database");
  }

  async countTenants(): Promise<number> {
    const query = "--command=SELECT count(*) AS tenants FROM tenants WHERE deleted_at IS NULL";
    const answer = await this.#wrangler("d1", "execute", "DB", "--remote", "--json", query);
    return read(answer, count, "count the tenants")[0].results[0].tenants;
  }

  async rehearse(): Promise<string> {
    return succeeded(await this.#wrangler("deploy", "--dry-run"), "check the Worker").stdout;
  }

  /** Creates the bucket if need be, and keeps the secrets that are not given. With one `missing`, nothing went live. */
  async upload(secrets: Record<string, string> = {}): Promise<{ missing: string[] } | z.infer<typeof uploaded>> {
    const secretsFile = join(this.#directory, "secrets.json");
    writeFileSync(secretsFile, JSON.stringify(secrets), { mode: 0o600 });
    rmSync(this.#outputFile, { force: true });
    const answer = await this.#wrangler("deploy", `--secrets-file=${secretsFile}`);
    const missing = /required secrets have not been set: ([\w, ]+)/.exec(answer.output)?.[1];
    if (!answer.ok && missing) return { missing: missing.split(", ") };
    // Wrangler also ends well when it has decided not to deploy.
    const entries = existsSync(this.#outputFile) ? readFileSync(this.#outputFile, "utf8").split("\n") : [];
    const entry = entries.find((line) => uploaded.safeParse(parseJson(line)).success) ?? "";
    return read({ ...answer, stdout: entry }, uploaded, "deploy the Worker");
  }

  get #outputFile(): string {
    return join(this.#directory, "output.jsonl");
  }

  async #wrangler(...args: string[]): Promise<Answer> {
    const wrangler = wranglerCommand(this.#directory, args, { WRANGLER_OUTPUT_FILE_PATH: this.#outputFile });
    const { ok, stdout, output } = await run(wrangler.command, wrangler);
    return { ok, stdout: stripVTControlCharacters(stdout), output: stripVTControlCharacters(output) };
  }
}

function succeeded(answer: Answer, task: string): Answer {
  if (answer.ok) return answer;
  const fix = answer.output.includes("CLOUDFLARE_API_TOKEN environment variable")
    ? "Sign in with `npx wrangler login`, or set CLOUDFLARE_API_TOKEN. Then deploy again."
    : "Put that right and deploy again: it goes on where it stopped.";
  throw new Failure("unavailable", `Wrangler could not ${task}:\n\n${answer.output}\n`, fix);
}

function read<Schema extends z.ZodType>(answer: Answer, schema: Schema, task: string): z.output<Schema> {
  // Wrangler announces a proxy on the line before its JSON.
  const json = succeeded(answer, task).stdout.replace(/^Proxy environment variables detected.*\n/, "");
  const parsed = schema.safeParse(parseJson(json));
  if (parsed.success) return parsed.data;
  const message = `Wrangler was asked to ${task}, and its answer is not as expected:\n\n${answer.output}\n`;
  throw new Failure("unavailable", message, "Deploy again. No secret was replaced.");
}
