import { Details } from "./details.tsx";
import { Link } from "./link.tsx";
import { type Fields, isFields, recordUrl, without } from "./result.ts";

/** Several records start folded, so that they do not fill the chat. */
export function Records({ records, link }: { records: Fields[]; link: unknown }) {
  return (
    <>
      {records.map((record) => {
        const name = String(record.display_name ?? record.name ?? `Record ${record.id}`);
        const fields = without(record, "id", "display_name", ...(record.name === name ? ["name"] : []));
        if (isFields(fields.buttons)) fields.buttons = Object.values(fields.buttons);
        const url = recordUrl(link, record.id);
        return (
          <details open={records.length === 1}>
            <summary>{name}</summary>
            {url && (
              <p>
                <Link url={url}>Open in Odoo</Link>
              </p>
            )}
            <Details fields={fields} />
          </details>
        );
      })}
    </>
  );
}
