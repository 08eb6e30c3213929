import { tidyCode } from "./kit/codes.js";
import { button, fill, h } from "./kit/dom.js";
import { go, reopen } from "./kit/router.js";
import { recall, remember } from "./kit/storage.js";
import { problem } from "./pages/problem.js";

/** @type {Record<string, string>} */
const PAGES = {
	"": "./pages/lobby.js",
	r: "./pages/room.js",
	replay: "./pages/replay.js",
	study: "./pages/study.js",
	api: "./pages/api.js",
	arena: "./arena/home.js",
	league: "./league/page.js",
	p: "./arena/player.js",
	t: "./arena/tournament.js",
};
const NAMED_BY_CODE = ["r", "p", "t"];
const ROOT = new URL(document.baseURI);
// The base may be relative, and must not drift when the address changes.
document.querySelector("base")?.setAttribute("href", ROOT.href);
const main = /** @type {HTMLElement} */ (document.querySelector("main"));
/** @type {AbortController | undefined} */
let visit;

async function route() {
	const [first, id = ""] = location.pathname.slice(ROOT.pathname.length).toLowerCase().split("/");
	if (visit) main.focus({ preventScroll: true });
	visit?.abort();
	visit = new AbortController();
	const { signal } = visit;
	const page = h("div");
	for (const box of document.querySelectorAll("dialog")) box.close();
	fill(main, page);
	scrollTo(0, 0);
	try {
		const isKnown = Object.hasOwn(PAGES, first) && (id || !NAMED_BY_CODE.includes(first));
		const { show } = await import(isKnown ? PAGES[first] : "./pages/not-found.js").catch((cause) => {
			throw new Error("The page could not be fetched. Is the server running?", { cause });
		});
		await show(page, signal, tidyCode(id));
	} catch (error) {
		const again = button("Try again", () => location.reload(), ".primary");
		const { code, message } = /** @type {Refusal} */ (error);
		if (signal.aborted) return;
		if (code === "not_found") problem(page, "Not found", message);
		else problem(page, "That did not work", message, again);
	}
}

/** A header button for a stored setting. @param {string} name @param {() => boolean} isOn @param {() => unknown} flip */
function setting(name, isOn, flip) {
	const control = button("", () => flip() || applyTheme(), ".quiet.setting");
	control.title = control.ariaLabel = name;
	addEventListener("theme", () => control.setAttribute("aria-pressed", `${isOn()}`));
	return control;
}

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const isLoud = () => !recall("muted");
const isDark = () => recall("dark") ?? prefersDark.matches;

function applyTheme() {
	document.documentElement.dataset.theme = isDark() ? "dark" : "light";
	dispatchEvent(new Event("theme"));
}

document.querySelector("header")?.append(
	setting("Sound", isLoud, () => remember("muted", isLoud())),
	setting("Dark theme", isDark, () => remember("dark", !isDark())),
);
prefersDark.addEventListener("change", applyTheme);
applyTheme();

/** What the first click of a double click or tap was on. @type {string | undefined} */
let clicked;
/** The first click may put another control under the pointer, which the second must not press. @param {MouseEvent} event */
function ignoreSlip(event) {
	const label = /** @type {Element} */ (event.target).closest("a, button, summary")?.textContent;
	if (event.detail === 1) clicked = label;
	if (event.detail !== 2 || label === undefined || label === clicked) return;
	event.preventDefault();
	event.stopPropagation();
}

addEventListener("click", ignoreSlip, { capture: true });
addEventListener("click", (event) => {
	const link = /** @type {Element} */ (event.target).closest("a");
	const plain = !(event.ctrlKey || event.metaKey || event.shiftKey || event.defaultPrevented);
	if (!plain || !link?.href.startsWith(ROOT.href) || link.target) return;
	event.preventDefault();
	go(link.href);
});
addEventListener("popstate", route);
reopen();
import("./pages/calls.js");
