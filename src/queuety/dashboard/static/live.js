// Keeps a page up to date by fetching it again, and carries a search on through a large table.

const LEAST_PAUSE = 2000;
const LONGEST_PAUSE = 30000;
const PAUSE_PER_WAIT = 50; // so a page that is slow to make takes at most 2% of the server's time
const ENOUGH_ROWS = 50;

const toggle = document.querySelector("#live");
const stale = document.querySelector("#stale");
const isOn = () => toggle.ariaPressed === "true";
const sleep = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));

async function fetchPage(address) {
  const response = await fetch(address, { redirect: "manual" });
  if (response.type === "opaqueredirect") throw new Error("reload it, and sign in again if asked");
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (response.ok && page.querySelector("main")) return page;
  throw new Error(page.querySelector("#problem")?.textContent ?? `status ${response.status}`);
}

// Changes only what differs, so that focus, scrolling and open tracebacks stay as they are.
function patch(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE || old.nodeName !== fresh.nodeName || old.id !== fresh.id) {
    if (!old.isEqualNode(fresh)) old.replaceWith(fresh);
    return;
  }
  if (old.hasAttribute("data-keep") && fresh.hasAttribute("data-keep")) return;
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  patchChildren(old, fresh);
}

// Pairs by id where there is one, so that the button in focus never turns into another row's.
function patchChildren(old, fresh) {
  const unpaired = [...old.childNodes];
  for (const node of [...fresh.childNodes]) {
    const at = unpaired.findIndex((each, place) => (node.id ? each.id === node.id : !place && !each.id));
    if (at < 0) {
      old.insertBefore(node, unpaired[0] ?? null);
    } else {
      unpaired.splice(0, at).forEach((gone) => gone.remove());
      patch(unpaired.shift(), node);
    }
  }
  unpaired.forEach((gone) => gone.remove());
}

function mayRefresh() {
  const isInUse = document.querySelector(":popover-open") || getSelection().type === "Range";
  return isOn() && !document.hidden && !isInUse;
}

function showTrouble(error) {
  stale.querySelector("span").textContent = `This page is out of date: ${error.message}`;
  stale.hidden = false;
}

async function keepFresh() {
  let pause = LEAST_PAUSE;
  while (toggle.isConnected) {
    await sleep(pause);
    if (!mayRefresh()) continue;
    const began = performance.now();
    try {
      const page = await fetchPage(location.pathname + location.search);
      if (document.querySelector("#problem")) return location.reload();
      stale.hidden = true;
      if (!mayRefresh()) continue;
      patch(document.querySelector("main"), page.querySelector("main"));
      if (!page.querySelector("#live")) toggle.remove();
      pause = Math.min(Math.max(LEAST_PAUSE, (performance.now() - began) * PAUSE_PER_WAIT), LONGEST_PAUSE);
    } catch (error) {
      if (!document.querySelector("#problem")) showTrouble(error);
    }
  }
}

async function searchOn(results) {
  const rows = results.querySelector("tbody");
  let link;
  while ((link = results.querySelector("[data-searching]")) && rows.children.length < ENOUGH_ROWS) {
    link.textContent = "Searching…";
    const page = await fetchPage(link.href);
    rows.append(...page.querySelectorAll("#results tbody tr"));
    link.replaceWith(page.querySelector("#results footer > :last-child"));
  }
}

if (toggle) {
  toggle.addEventListener("click", () => (toggle.ariaPressed = String(!isOn())));
  keepFresh();
}
if (document.querySelector("[data-searching]")) {
  searchOn(document.querySelector("#results")).catch(showTrouble);
}
