// The explorer loses nothing: not to a reload, to Back, to a stopped server or to a narrow screen.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertFitsPhone, click, isAt, onPhone, open, page, press } from "./driver.js";
import { reload, sees, startServer, stopServer, tab } from "./driver.js";

const GAME = "1. c4 (1. c5 e1) a1 2. b4 e1 3. c1 d4 4. b3 b2 5. d3 a3";

async function review(text) {
  await tab("Review");
  await page.locator("#review-text").fill(text);
  await press("Review");
  await sees("#review-body", "Every verdict is exact");
}

test("a reload keeps the side lines and the review", async () => {
  await open({ rules: "five" });
  await review(GAME);
  const moves = await page.locator("#history").innerText();
  assert.match(moves, /c5.*\?\?/s);
  await reload();
  await sees("#review-body", "Every verdict is exact");
  assert.equal(await page.locator("#history").innerText(), moves);
  await page.locator(".slips button").first().click();
  await page.locator(".slips [aria-current=true]").waitFor();
});

test("a reload keeps the opponent, and the values hidden", async () => {
  await open({ rules: "five" });
  await tab("Play");
  await press("Start a new game");
  await sees("#black-player", "Engine");
  await reload();
  await sees("#black-player", "Engine");
  await click("a1");
  await page.locator("#board .man.black").waitFor();
  assert.equal(await page.locator("#board .badge").count(), 0);
});

test("Back after a new game brings the old one with all its lines", async () => {
  await open({ rules: "five", moves: "c4 a1 b4", ply: 1 });
  await click("e5");
  await isAt("e5");
  await press("New game");
  await sees("#history", "No moves yet");
  await page.goBack();
  await isAt("e5");
  await sees("#history", /a1.*\(.*e5.*\).*b4/);
});

test("the board and the opponent go on after the server has been away", async () => {
  await open({ rules: "five" });
  await tab("Play");
  await press("Start a new game");
  await sees("#black-player", "Engine");
  await stopServer();
  await click("a1");
  await sees("#notice", "does not answer");
  await startServer();
  await page.route("**/api/move", (route) => route.abort(), { times: 1 });
  await click("c4");
  await page.locator("#board .man.black").waitFor();
  assert.equal(await page.locator("#history .side-line").count(), 0);
});

test("on a phone a move can be typed, notes are whole, and blunders stand apart", async () => {
  await onPhone();
  await open({ rules: "five", moves: "c4 a1" });
  await sees("#move-list .muted", /repl/);
  assert.ok((await page.getByLabel("Type a move").boundingBox()).width > 150);
  const areWhole = (notes) => notes.every((note) => note.scrollWidth <= note.clientWidth);
  assert.ok(await page.locator("#move-list .muted").evaluateAll(areWhole));

  await review(
    "1. a1 c2 2. e5 d3 3. a5 c4 4. e1 b3 5. b2 c5 6. a1-a3 c2-c1 7. b2-c2 d3-e3 8. c2-d2 b3-b4 " +
      "9. d2-d3 c1-c2 10. a3-b3 c2-d2 11. e1-c1 d2-c2 12. c1-a1 c2-d2 13. b3-b2 b4-b3 " +
      "14. b2-c2 b3-b2 15. c2-c1 b2-b3 16. d3-d4 d2-d3",
  );
  const marks = await page.locator(".graph .blunder circle").all();
  const boxes = await Promise.all(marks.map((mark) => mark.boundingBox()));
  const pairs = boxes.flatMap((one, index) => boxes.slice(0, index).map((other) => [one, other]));
  const neighbours = pairs.filter(([one, other]) => Math.abs(one.x - other.x) < one.width);
  assert.ok(neighbours.length > 0);
  assert.ok(neighbours.every(([one, other]) => Math.abs(one.y - other.y) >= one.height));
  await assertFitsPhone();
});
