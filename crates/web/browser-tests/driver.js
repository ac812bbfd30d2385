// Drives the real page in Chromium. MERELS names the binary, and CHROMIUM the browser.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach, before, beforeEach } from "node:test";
import { chromium } from "playwright-core";

const folder = mkdtempSync(join(tmpdir(), "merels-explorer-"));
let server, url, browser, problems;
export let page;

/** Starts the server, on the port that it had before if it has been stopped. */
export async function startServer() {
  const port = url ? new URL(url).port : "0";
  const flags = ["serve", "--port", port, "--json", "--rules", "merels", "--threads", "1"];
  server = spawn(process.env.MERELS, [...flags, "--db", folder], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  ({ url } = JSON.parse(await once(server.stdout, "data")));
}

export async function stopServer() {
  server.kill();
  await once(server, "exit");
}

before(async () => {
  await startServer();
  browser = await chromium.launch({
    executablePath: process.env.CHROMIUM,
    args: ["--disable-gpu", "--disable-quic"],
  });
});

after(async () => {
  server?.kill();
  await browser?.close();
  rmSync(folder, { recursive: true, force: true });
});

beforeEach(async () => {
  page = await browser.newPage({ viewport: { width: 1280, height: 820 } });
  page.setDefaultTimeout(20_000);
  problems = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("request", (request) => request.url().startsWith(url) || problems.push(request.url()));
});

afterEach(async () => {
  await page.context().close();
  assert.deepEqual(problems, []);
});

export const point = (name) => page.locator(`.point[data-point=${name}]`);
export const sees = (selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
export const isAt = (move) => sees("#history [aria-current=true]", move);
export const press = (name) => page.getByRole("button", { name, exact: true }).click();

export async function open(fields) {
  await page.goto(`${url}#${new URLSearchParams(fields)}`);
  await sees("#status", /./);
}

export async function pointAt(name) {
  const { x, y, width, height } = await point(name).boundingBox();
  await page.mouse.move(x + width / 2, y + height / 2, { steps: 3 });
}

export async function click(name) {
  await pointAt(name);
  await page.mouse.down();
  await page.mouse.up();
}

export async function saved(button) {
  const [download] = await Promise.all([page.waitForEvent("download"), press(button)]);
  return readFileSync(await download.path(), "utf8");
}

export const tab = (name) => page.getByRole("tab", { name }).click();

/** Reloads once the page's entry in the history has caught up, which it does ten times a second. */
export async function reload() {
  await page.evaluate(() => new Promise((resolve) => setTimeout(resolve, 150)));
  await page.reload();
}

export const onPhone = () => page.setViewportSize({ width: 375, height: 740 });

export async function assertFitsPhone() {
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 375);
}
