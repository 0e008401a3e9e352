import { join } from "node:path";
import { expect, test } from "../support/test.ts";

const IMAGES = join(import.meta.dirname, "../../docs/images");

test("the plan review", async ({ admin, page, repository, lake }) => {
  await admin.bringsTablesInLine();
  lake.append();
  lake.append(["debug_note"]);
  repository.addColumn("{name: unit, type: string}", "Record the unit of each reading");
  await admin.syncs();

  await admin.plans();
  await admin.button("Check rows").click();
  await expect(admin.step("DROP COLUMN")).toContainText(/3 .*debug_note/);
  await admin.approves();
  await page.mouse.move(0, 0);
  await page.setViewportSize({ width: 1360, height: 860 });
  await page.screenshot({ path: join(IMAGES, "plan.png") });
});
