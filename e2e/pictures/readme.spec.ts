import { join } from "node:path";
import { expect, test } from "../support/test.ts";

const IMAGES = join(import.meta.dirname, "../../docs/images");

test("the plan review", async ({ admin, page, repository, lake }) => {
  await admin.bringsTablesInLine();
  lake.append();
  lake.append(["debug_note"]);
  repository.replace("as it arrived", "in SI units");
  repository.replace("[SELECT]", "[SELECT, MODIFY]", "Let analysts correct readings");
  await admin.syncs();

  await admin.plans();
  await admin.button("Check rows").click();
  await expect(admin.step("DROP COLUMN")).toContainText("Values in debug_note: 3");
  await admin.approves();
  await page.mouse.move(0, 0);
  await page.setViewportSize({ width: 1360, height: 850 });
  await page.screenshot({ path: join(IMAGES, "plan.png") });
});
