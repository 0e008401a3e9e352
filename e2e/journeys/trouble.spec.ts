import { once } from "node:events";
import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { READINGS } from "../support/lake.ts";
import { expect, test } from "../support/test.ts";

test("a bad spec is shown at its file, line and column, and is not used", async ({
  admin,
  repository,
}) => {
  repository.replace("nullable: false", "nulable: false");
  await admin.syncs();
  await admin.sees("The specs have 1 error");
  const problem = admin.main.getByRole("region", { name: "Problems" }).getByRole("listitem");
  await expect(problem).toContainText("tables/readings.yml:13:5");
  await expect(problem).toContainText("    nulable: false");
  await expect(problem.locator("mark")).toHaveText("nulable");
  await expect(problem).toContainText("nullable");

  await admin.opens("dev");
  await admin.sees("The latest commit is not valid for this target");
  await admin.plans();
  await expect(admin.step("CREATE TABLE")).toContainText("NOT NULL");
});

test("an unreachable repository says so, and can be corrected", async ({
  person,
  repository,
  folder,
}) => {
  await person.becomesAdministrator();
  await person.createsProject(join(folder, "misspelt"));
  await person.sees("The last sync failed");
  await person.sees(/repository.*misspelt/);
  await person.opens("Tasks");
  await expect(person.row("Tasks", "Sync")).toContainText("Failed");

  await person.opens("Sensors");
  await person.follows("Settings");
  await person.submits("Save", { Repository: repository.path });
  await person.sees("Describe the readings table");
  await expect(person.main).not.toContainText("The last sync failed");
});

test("a sync that hangs is followed live, and cancelled", async ({ person }) => {
  const silent = createServer((socket) => socket.resume()).listen(0, "127.0.0.1");
  await once(silent.unref(), "listening");
  await person.becomesAdministrator();
  await person.createsProject(`http://127.0.0.1:${(silent.address() as AddressInfo).port}/specs`);
  await expect(person.button("Sync")).toHaveAccessibleDescription("A sync is under way.");

  await person.follows("View log");
  await person.sees("Running");
  await expect(person.main.getByRole("log")).toContainText("main");
  await person.button("Cancel").click();
  await person.sees("Cancelled");
  await expect(person.button("Cancel")).toHaveCount(0);
  silent.close();
});

test("a missing lake is refused, and one that goes missing loses nothing", async ({
  admin,
  lake,
  expectedErrors,
}) => {
  expectedErrors.push(/status of 422/);
  await admin.bringsTablesInLine();
  await admin.opens("dev");
  await admin.opensTab("Settings");
  const elsewhere = `${lake.path}-elsewhere`;
  await admin.submits("Save", { Lake: elsewhere });
  await expect(admin.main.getByRole("alert")).toContainText(elsewhere);
  await expect(admin.main.getByLabel("Lake")).toBeFocused();
  await expect(admin.main.getByLabel("Lake")).toHaveValue(elsewhere);

  renameSync(lake.path, elsewhere);
  await admin.scans();
  await admin.sees("The last scan failed");
  await expect(admin.main).not.toContainText("Everything matches its spec");
  await admin.plans();
  await admin.sees("No plan could be made");
  await expect(admin.main.getByRole("region", { name: "Summary" })).toContainText(lake.path);

  renameSync(elsewhere, lake.path);
  await admin.button("Plan again").click();
  await admin.sees("Nothing to do");
});

test("a table that cannot be read is neither in sync nor missing", async ({ admin, lake }) => {
  const log = join(lake.folderOf(READINGS), "_delta_log");
  mkdirSync(log, { recursive: true });
  writeFileSync(join(log, "00000000000000000000.json"), "cut off {");
  await admin.scans();
  await admin.sees("1 object could not be read");
  await admin.follows("See why");
  await expect(admin.row("Tables", READINGS)).toContainText("Not read");
  await admin.plans();
  await admin.sees("Nothing to do for what could be read");
});

test("a step that the engine cannot run blocks the plan, and says why", async ({
  admin,
  repository,
}) => {
  repository.write({
    "tables/hide.yml":
      "function: dev.iot.hide\nparameters: [{name: v, type: double}]\nreturns: double\nbody: 'NULL'\n",
  });
  repository.replace("type: double}", "type: double, mask: dev.iot.hide}");
  await admin.syncs();
  await admin.plans();
  await admin.sees("This plan cannot run: 1 step blocked");
  await expect(admin.step("Blocked:")).toContainText("cannot enforce a mask");
  await expect(admin.button("Approve")).toBeDisabled();
  await admin.opens("dev");
  await admin.sees("Plan 1 has steps that cannot run");
});

test("a page outlasts a restart of the server, with what was typed", async ({
  admin,
  server,
  expectedErrors,
}) => {
  expectedErrors.push(/net::ERR_/, /status of 503/);
  await admin.opensTab("Settings");
  await admin.main.getByLabel("Name").fill("staging");
  await server.stop();
  await admin.sees("The server cannot be reached.");
  await server.start();
  await expect(admin.main.getByRole("alert")).toHaveCount(0);
  await admin.button("Save").click();
  await admin.isOn("staging");
});

test("an address that leads nowhere says so", async ({ admin, page, server, expectedErrors }) => {
  expectedErrors.push(/status of 404/);
  await page.goto(`${server.origin}/projects/cut-short`);
  await admin.sees("There is no page at this address");
  await page.goto(`${server.origin}/tasks/${crypto.randomUUID()}`);
  await expect(admin.main.getByRole("alert")).toContainText(/no such task/i);
});
