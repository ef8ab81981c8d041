import { changes } from "./changes.ts";
import { context } from "./context.ts";
import { create } from "./create.ts";
import { execute } from "./execute.ts";
import { readGroup } from "./read-group.ts";
import { searchRead } from "./search-read.ts";
import type { Tool } from "./tool.ts";
import { unlink } from "./unlink.ts";
import { version } from "./version.ts";
import { write } from "./write.ts";

export const TOOLS: Tool[] = [context, version, searchRead, readGroup, changes, create, write, unlink, execute];

export const TOOL_NAMES = TOOLS.map(({ name }) => name);

export function findTool(name: string): Tool | undefined {
  return TOOLS.find((tool) => tool.name === name);
}
