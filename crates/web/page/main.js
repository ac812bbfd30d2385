// Starts each part of the page, and then shows the game in the address.

import { startAddress } from "./address.js";
import * as api from "./api.js";
import { startControls } from "./controls.js";
import { notify, on } from "./dom.js";
import { startExport } from "./export.js";
import { startHistory } from "./history.js";
import { startMoves } from "./moves.js";
import { startOpponent } from "./opponent.js";
import { startPicker } from "./picker.js";
import { startReview } from "./review.js";
import { startRules } from "./rules.js";
import { startSetup } from "./setup.js";
import { startTables } from "./tables.js";
import { startTabs } from "./tabs.js";

/** The page follows the system's light or dark until the user chooses. */
function startTheme() {
  const { style } = document.documentElement;
  style.colorScheme = localStorage.getItem("theme") ?? "";
  on("theme", "click", () => {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    style.colorScheme = (style.colorScheme || system) === "dark" ? "light" : "dark";
    localStorage.setItem("theme", style.colorScheme);
  });
}

/** @type {() => Promise<void>} */
async function start() {
  startTheme();
  startTabs();
  const config = await api.config();
  startPicker();
  startMoves();
  startHistory();
  startControls();
  startReview();
  startSetup();
  startTables();
  startExport();
  startRules(config);
  startOpponent(config);
  await startAddress(config.rules);
}

start().catch(notify);
