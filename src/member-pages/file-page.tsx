import type { Context } from "hono";
import type { FailureBody } from "../failure.ts";
import type { JsonObject } from "../json.ts";
import { Problem, page } from "../pages/page.tsx";
import { count, kilobytes } from "../pages/parts.tsx";
import type { LinkView } from "../pipeline/links.ts";

/** Only XMLHttpRequest reports the progress of an upload. */
const UPLOAD_SCRIPT = `
const [input, bar, problem] = ["input", "progress", ".problem"].map((name) => document.querySelector(name));
function show(isBusy, message) {
  input.disabled = isBusy;
  input.value = "";
  bar.hidden = !isBusy;
  problem.hidden = !message;
  problem.textContent = message;
}
function send([file, another]) {
  if (!file || input.disabled) return;
  if (another) return show(false, "This link takes one file.");
  if (file.size > input.dataset.max * 2 ** 20) return show(false, "The file is over the limit of " + input.dataset.max + " MB.");
  show(true);
  const request = new XMLHttpRequest();
  request.open("PUT", location.pathname + "?name=" + encodeURIComponent(file.name));
  request.setRequestHeader("content-type", "application/octet-stream");
  request.responseType = "json";
  request.upload.onprogress = ({ loaded, total }) => (bar.value = loaded / total);
  request.onloadend = () => {
    if (request.status === 201) return location.reload();
    const error = request.response?.error;
    show(false, error ? error.message + " " + error.fix : "The upload was cut off. Try again.");
  };
  request.send(file);
}
input.onchange = () => send(input.files);
document.ondragover = (event) => event.preventDefault();
document.ondrop = (event) => {
  event.preventDefault();
  send(event.dataTransfer.files);
};
`;
const FACTS = {
  created: "Created",
  updated: "Updated",
  unchanged: "Unchanged",
  lines_in: "Lines imported",
  lines_unknown: "Lines to check in Odoo",
  to_create: "Would be created",
  to_update: "Would be updated",
  bad_rows: "Rows with a problem",
};

export async function filePage(c: Context, view: LinkView): Promise<Response> {
  if (view.status === "awaited") {
    return page(c, "Upload a file", <Upload megabytes={view.maxBytes / 2 ** 20} />, 200, { script: UPLOAD_SCRIPT });
  }
  if (view.status === "running") {
    const { doing = "Starting", done, total } = view.progress ?? {};
    c.header("refresh", `2; url=${c.req.path}?page`);
    return page(
      c,
      `${doing}…`,
      <>
        <progress value={done} max={total} />
        <p role="status">
          {total !== undefined && `${count(done)} of ${count(total)}. `}It goes on if you close this page.
        </p>
      </>,
    );
  }
  if (view.status === "ended")
    return page(c, view.outcome.error ? "It stopped" : "Finished", <Ended outcome={view.outcome} />);
  const { name, size } = view.content;
  return page(
    c,
    view.isUpload ? "File received" : "Your file is ready",
    <>
      <p role="status">
        <strong>{name}</strong> <small>{kilobytes(size)}</small>
      </p>
      {view.isUpload ? (
        <p>Go back to the assistant, and tell it that the file is uploaded.</p>
      ) : (
        <p>
          <a href={c.req.path}>Download</a>
        </p>
      )}
    </>,
  );
}

function Upload({ megabytes }: { megabytes: number }) {
  return (
    <>
      <label class="drop">
        Choose a file, or drop it here
        <input type="file" data-max={megabytes} />
      </label>
      <progress value={0} hidden />
      <p class="problem" role="alert" hidden />
      <p>
        <small>
          One file of up to {megabytes} MB. It is kept for a day at most, and reaches Odoo only if you tell the
          assistant so.
        </small>
      </p>
    </>
  );
}

function Ended({ outcome }: { outcome: JsonObject }) {
  const error = outcome.error as FailureBody | undefined;
  const facts: JsonObject = { ...outcome, ...error };
  return (
    <>
      <Problem error={error} />
      <dl>
        {Object.entries(FACTS).map(
          ([key, label]) =>
            facts[key] !== undefined && (
              <>
                <dt>{label}</dt>
                <dd>{String(facts[key])}</dd>
              </>
            ),
        )}
      </dl>
      {outcome.approval_id ? (
        <p>
          Nothing has been changed yet: <a href={String(outcome.url)}>it waits for approval</a>.
        </p>
      ) : (
        <p>The assistant can tell you more.</p>
      )}
    </>
  );
}
