// A published game keeps its player's place, and says so when it cannot.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { downloaded, idle, press, publish, sees, story } from "./published.js";
import { launch } from "./support.js";

const browser = await launch();
after(() => browser.close());

const STAIRS = {
  "thorp.toml": '[game]\ntitle = "Stairs"\n',
  "a.osl": "code: stairs\n@start\nsteps += 1\ntext: Step <steps>.\nResponse 1: Climb.\ngoto stairs\n",
};

/** @param {import("./published.js").Page} page */
const lastLine = async (page) => (await story(page)).at(-1);

/** @param {import("./published.js").Page} page */
async function reload(page) {
  await page.reload();
  await idle(page);
}

for (const isServed of [false, true]) {
  test(`a reload comes back to the question, from a ${isServed ? "server" : "file"}`, async (t) => {
    const { page } = await publish(t, browser, STAIRS, { isServed });
    await press(page, "Climb");
    await reload(page);
    await press(page, "Climb");
    assert.deepEqual(await story(page), ["Step 1.", "Climb.", "Step 2.", "Climb.", "Step 3."]);
  });
}

test("a double click is one answer", async (t) => {
  const { page } = await publish(t, browser, STAIRS);
  for (const delay of [0, 60]) await page.getByRole("button", { name: "Climb" }).dblclick({ delay });
  await idle(page);
  assert.equal(await lastLine(page), "Step 3.");
});

test("a tab that has fallen behind does not overwrite the other's place", async (t) => {
  const { page, openTab } = await publish(t, browser, STAIRS, { isServed: true });
  const other = await openTab();
  for (let step = 0; step < 3; step += 1) await press(page, "Climb");
  await sees(other, "gone on in another tab");
  await press(other, "Climb");
  await reload(page);
  assert.equal(await lastLine(page), "Step 4.");

  await press(other, "Go on from there");
  await sees(other, "Step 4.");
  await press(other, "Climb");
  await press(page, "Keep this one");
  await press(page, "Menu");
  await page
    .getByRole("group", { name: "The game that you left" })
    .getByRole("button", { name: "Load", exact: true })
    .click();
  await sees(page, "Step 5.");
});

test("two games on one host keep their saves apart, with a title or without", async (t) => {
  const { page, write, exportTo, openTab } = await publish(t, browser, STAIRS, { isServed: true });
  await press(page, "Climb");
  for (const [name, settings] of Object.entries({ "a.html": '[game]\ntitle = "Ladder"', "b.html": "", "c.html": "" })) {
    write("thorp.toml", settings);
    exportTo(name);
    const tab = await openTab(name);
    assert.equal(await lastLine(tab), "Step 1.");
    await press(tab, "Climb");
  }
});

test("a slot keeps a named place, and is replaced only at a second press", async (t) => {
  const { page } = await publish(t, browser, STAIRS);
  const slot = page.getByRole("group", { name: "Name of a save 2" });
  await press(page, "Menu");
  await slot.getByRole("textbox").fill("<b>foot</b>");
  await slot.getByRole("button", { name: "Save" }).click();
  await press(page, "Close");
  await press(page, "Climb");
  await reload(page);
  await press(page, "Menu");
  assert.equal(await slot.getByRole("textbox").inputValue(), "<b>foot</b>");
  await slot.getByRole("button", { name: "Save" }).click();
  await sees(page, "Replace it?");
  await slot.getByRole("button", { name: "Load" }).click();
  await idle(page);
  assert.deepEqual(await story(page), ["Step 1."]);
});

test("a save moves between the page and the command, and a bad file changes nothing", async (t) => {
  const { page, thorp, scratch } = await publish(t, browser, STAIRS);
  thorp(["play", "game", "--seed", "1", "--save", "five.toml"], "1\n1\n1\n1\n");
  const save = readFileSync(join(scratch, "five.toml"));
  for (const buffer of [save, save.subarray(0, 200), Buffer.from("")]) {
    await press(page, "Menu");
    await page.locator("[type=file]").setInputFiles({ name: "a.toml", mimeType: "text/plain", buffer });
    if (buffer === save) await page.locator("#lines > p").waitFor({ state: "detached" });
    else {
      await sees(page, "nothing has changed");
      await press(page, "Close");
    }
  }
  await press(page, "Climb");
  assert.deepEqual(await story(page), ["Climb.", "Step 6."]);
});

const STORAGE = {
  full: () => {
    for (let size = 1 << 22; size >= 1; size >>= 1) {
      try {
        localStorage.setItem(`ballast ${size}`, "x".repeat(size));
      } catch {}
    }
  },
  forbidden: () => {
    Object.defineProperty(window, "localStorage", {
      get() {
        throw new DOMException("Access is denied", "SecurityError");
      },
    });
  },
};
for (const [name, before] of Object.entries(STORAGE)) {
  test(`with ${name} storage the page says so, plays on, and offers the file`, async (t) => {
    const { page } = await publish(t, browser, STAIRS, { before });
    await press(page, "Climb");
    await sees(page, "cannot keep your place", "#notices");
    const [download] = await Promise.all([page.waitForEvent("download"), press(page, "Download a save")]);
    assert.equal(download.suggestedFilename(), "Stairs.toml");
    assert.match(readFileSync(await download.path(), "utf8"), /steps = 2/);
  });
}

test("a damaged save is kept, and a new game begins", async (t) => {
  const { page } = await publish(t, browser, STAIRS);
  await press(page, "Climb");
  const damaged = await page.evaluate(() => {
    const [key = ""] = Object.keys(localStorage);
    localStorage[key] = localStorage[key].slice(0, 300);
    return localStorage[key];
  });
  await reload(page);
  await sees(page, "could not be opened", "#notices");
  assert.deepEqual(await story(page), ["Step 1."]);
  await reload(page);
  await press(page, "Menu");
  const kept = page.getByRole("group", { name: "could not be opened" });
  const [download] = await Promise.all([page.waitForEvent("download"), kept.getByText("Download").click()]);
  assert.equal(readFileSync(await download.path(), "utf8"), damaged);
});

test("an update opens the old save at its question, or says that the question is gone", async (t) => {
  const { page, write, exportTo } = await publish(t, browser, STAIRS);
  await press(page, "Climb");
  const renamed = STAIRS["a.osl"]
    .replaceAll("stairs", "tower")
    .replace("Response 1: Climb.", "Response 1: Rest.\nResponse 2: Climb.");
  write("a.osl", `renamed stairs to tower\n${renamed}`);
  exportTo();
  await reload(page);
  await press(page, "2 Climb");
  assert.equal(await lastLine(page), "Step 3.");
  assert.match(await downloaded(page, "Download a save"), /tower/);

  write("a.osl", "var steps = 0\ncode: roof\n@start\ntext: The roof, after <steps> steps.\n");
  exportTo();
  await reload(page);
  await sees(page, "The game has changed");
  await sees(page, "The roof, after 3 steps.");
});
