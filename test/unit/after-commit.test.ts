import { expect, test } from "vitest";
import { raisedAfterCommit } from "../../src/odoo/transport/faults.ts";

const faultIn = (file, frame) => ({
  name: "OperationalError",
  message: "",
  traceback: `Traceback (most recent call last):\n  File "odoo/${file}", line 1, in ${frame}\n    …\nOperationalError`,
});

// odoo/service/model.py `retrying` commits and then signals; odoo/http.py encodes the reply after that.
test.for([
  ["orm/registry.py", "signal_changes", true],
  ["http.py", "_response", true],
  ["orm/models.py", "write", false],
  ["addons/mail/models/mail_thread.py", "_response_hook", false],
])("an error in %s, in %s, comes after the commit: %s", ([file, frame, isAfter]) => {
  expect(raisedAfterCommit(faultIn(file, frame))).toBe(isAfter);
});
