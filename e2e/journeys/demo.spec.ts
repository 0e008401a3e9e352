import { expect, test } from "../support/test.ts";

test.use({ command: "demo" });

test("the demo runs the whole loop by its buttons", async ({ person, page }) => {
  const notification = page.getByRole("status", { name: "Notifications" });
  await person.becomesAdministrator();
  await person.follows("New project");
  await person.submits("Create project");
  await person.sees("Latest revision");
  await person.follows("New environment");
  await person.submits("Create environment");
  await person.bringsTablesInLine();

  await person.opens("dev");
  await person.button("Append rows").click();
  await expect(notification).toContainText(/rows/);
  await person.scans();
  await person.sees("Everything matches its spec");

  await person.button("Append rows with a new column").click();
  await expect(notification).toContainText(/column/);
  await person.scans();
  await person.follows("Review the drift");
  await person.button("Adopt into the specs").click();
  await person.sees("1 line added and 0 removed");
  await person.submits("Export");
  await person.button("Merge the branch").click();
  await expect(notification).toContainText(/merged/i);

  await person.button("Sync the project").click();
  await expect(person.main.getByRole("region", { name: "Latest revision" })).toContainText(
    /adopt/i,
  );
  await person.plans();
  await person.sees("Nothing to do");
});
