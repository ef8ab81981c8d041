import { action } from "./action.ts";
import { addAutomation } from "./add-automation.ts";
import { addField } from "./add-field.ts";
import { attach } from "./attach.ts";
import { changes } from "./changes.ts";
import { communication } from "./communication.ts";
import { context } from "./context.ts";
import { create } from "./create.ts";
import { describe } from "./describe.ts";
import { documents } from "./documents.ts";
import { execute } from "./execute.ts";
import { exportRecords } from "./export.ts";
import { fetchRecord } from "./fetch.ts";
import { importRecords } from "./import.ts";
import { models } from "./models.ts";
import { read } from "./read.ts";
import { readGroup } from "./read-group.ts";
import { report } from "./report.ts";
import { search } from "./search.ts";
import { searchRead } from "./search-read.ts";
import type { Tool } from "./tool.ts";
import { translate } from "./translate.ts";
import { undo } from "./undo.ts";
import { unlink } from "./unlink.ts";
import { version } from "./version.ts";
import { write } from "./write.ts";

export const TOOLS: Tool[] = [
  context,
  version,
  models,
  describe,
  searchRead,
  read,
  readGroup,
  exportRecords,
  documents,
  report,
  changes,
  search,
  fetchRecord,
  create,
  write,
  unlink,
  action,
  communication,
  attach,
  importRecords,
  translate,
  undo,
  execute,
  addField,
  addAutomation,
];

export const TOOL_NAMES = TOOLS.map(({ name }) => name);

export function findTool(name: string): Tool | undefined {
  return TOOLS.find((tool) => tool.name === name);
}
