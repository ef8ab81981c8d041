import { expect, it } from "vitest";
import { freePort } from "./support/cli.ts";
import { runSuite, startRelay } from "./support/conformance.ts";
import { issuerOf, postForm, registerClient } from "./support/oauth.ts";
import { odoos, useGateway } from "./support/suite.ts";

const [odoo] = odoos;
const gateway = await useGateway();

/** The suite's samples that something of ours can play. `odoo_read` with no arguments is an error. */
const STAND_INS = {
  test_simple_text: "odoo_context",
  test_error_handling: "odoo_read",
  test_simple_prompt: "overdue_invoices",
  "test://static-text": "odoo://schema/res.partner",
};

/** Reason: the scenarios, or `scenario:check`, that fail or warn because of it. */
const IN_BOTH_ERAS = {
  "It needs a sample tool, prompt or resource that returns set content": `
    tools-call-image tools-call-audio tools-call-embedded-resource tools-call-mixed-content resources-read-binary
    resources-templates-read prompts-get-with-args prompts-get-with-image prompts-get-embedded-resource`,
  "It needs a sample schema with $ref and anyOf, which ours avoid because some clients reject them":
    "json-schema-2020-12",
  "No tool reports progress: long work becomes a job": "tools-call-with-progress",
  "Completion is optional, and not declared": "completion-complete",
};

const EXPECTED_FAILURES = {
  "2025-11-25": {
    ...IN_BOTH_ERAS,
    "Logging and resource subscriptions are optional, and not declared":
      "logging-set-level tools-call-with-logging resources-subscribe resources-unsubscribe",
    "No tool asks the client for anything":
      "tools-call-sampling tools-call-elicitation elicitation-sep1034-defaults elicitation-sep1330-enums",
    "Only warnings: a stateless server has no session, and no stream to resume":
      "server-sse-polling server-sse-multiple-streams",
  },
  "2026-07-28": {
    ...IN_BOTH_ERAS,
    "It needs a sample tool that logs, elicits or requires a capability": `
      server-stateless:sep-2575-server-rejects-undeclared-capability
      server-stateless:sep-2575-missing-capability-http-400
      server-stateless:sep-2575-http-server-no-independent-requests-on-stream
      server-stateless:sep-2575-server-no-log-without-loglevel`,
    "No tool asks the client for anything: a question comes back as an ordinary result": `
      input-required-result-basic-elicitation input-required-result-basic-sampling
      input-required-result-basic-list-roots input-required-result-request-state input-required-result-multi-round
      input-required-result-multiple-input-requests input-required-result-missing-input-response
      input-required-result-non-tool-request input-required-result-result-type input-required-result-tampered-state
      input-required-result-capability-check input-required-result-ignore-extra-params`,
    "The tasks extension is optional, and not declared": `
      tasks-lifecycle tasks-capability-negotiation tasks-wire-fields tasks-request-state-removal tasks-mrtr-input
      tasks-request-headers tasks-dispatch-and-envelope tasks-required-task-error tasks-mrtr-composition`,
    "No tool mirrors an argument in a header": "http-custom-header-server-validation",
  },
};

it.each(Object.entries(EXPECTED_FAILURES))("revision %s fails only where expected", async (revision, reasons) => {
  const tenant = await gateway.tenant(odoo);
  const url = await startRelay(tenant.url, (await tenant.as("demo")).token, STAND_INS);
  const checks = await runSuite(["server", "--url", url, "--requirements", revision]);

  const expected = Object.values(reasons).flatMap((names) => names.trim().split(/\s+/));
  const failures = checks
    .filter(({ status }) => status === "FAILURE" || status === "WARNING")
    .map(({ scenario, id, errorMessage }) => {
      // An excused scenario must still get well-formed messages.
      const isWhole = expected.includes(scenario) && id !== "wire-schema-valid";
      return { name: isWhole ? scenario : `${scenario}:${id}`, errorMessage };
    });
  const unexpected = failures.filter(({ name }) => !expected.includes(name));
  const nowPassing = expected.filter((name) => !failures.some((failure) => failure.name === name));
  expect({ unexpected, nowPassing }).toEqual({ unexpected: [], nowPassing: [] });
});

it("the authorization server passes every check", async () => {
  const tenant = await gateway.tenant(odoo);
  const [issuer, port] = [issuerOf(tenant), await freePort()];
  const { client_id } = await registerClient(tenant, { redirect_uris: [`http://127.0.0.1:${port}/callback`] });
  const args = [
    "authorization",
    "--url",
    issuer,
    `--client-id=${client_id}`,
    "--resource",
    tenant.url,
    `--port=${port}`,
  ];
  // The suite prints the address for a person to open, and waits.
  const checks = await runSuite(args, async (line) => {
    if (!line.startsWith(`${issuer}/authorize?`)) return;
    const consent = { decision: "allow", access: "write", login: "demo", secret: odoo.keys.demo };
    const { headers } = await postForm(line, consent, { origin: gateway.url });
    await (await fetch(headers.get("location"))).text();
  });
  expect(Object.fromEntries(checks.map(({ id, status, errorMessage }) => [id, errorMessage ?? status]))).toEqual({
    "authorization-server-metadata": "SUCCESS",
    "authorization-server-metadata-cimd": "SUCCESS",
    "authorization-code-grant": "SUCCESS",
  });
});
