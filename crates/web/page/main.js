// Starts each part of the page, and then shows the game in the address.

import { startAddress } from "./address.js";
import * as api from "./api.js";
import { startCoach } from "./coach.js";
import { startControls } from "./controls.js";
import { notify, on } from "./dom.js";
import { announce, keep } from "./explorer.js";
import { startExport } from "./export.js";
import { startHistory } from "./history.js";
import { startMoves } from "./moves.js";
import { startOpenings } from "./openings.js";
import { startOpponent } from "./opponent.js";
import { startPicker } from "./picker.js";
import { startPractice } from "./practice.js";
import { startPuzzles } from "./puzzles.js";
import { startRepertoire } from "./repertoire.js";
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

/** What is chosen in the forms that start games and lessons outlasts a reload. */
function keepChoices() {
  const fields = [...document.querySelectorAll("select")].filter((it) => it.form);
  keep(
    "choices",
    () => Object.fromEntries(fields.map(({ id, value }) => [id, value])),
    (saved) => fields.forEach((field) => (field.value = saved[field.id] ?? field.value)),
  );
  for (const field of fields) field.addEventListener("change", () => announce("panel"));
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
  startCoach();
  startPuzzles(config);
  startPractice();
  startOpenings();
  startRepertoire();
  keepChoices();
  await startAddress(config.rules);
}

start().catch(notify);
