/** Goes to a path under the site's root. @param {string} path */
export function go(path, replace = false) {
	history[replace ? "replaceState" : "pushState"](null, "", new URL(path, document.baseURI));
	reopen();
}

/** Builds the present page afresh. */
export const reopen = () => dispatchEvent(new Event("popstate"));

/** @param {string} text */
export function setTitle(text) {
	const title = text ? `${text} · Highwater` : "Highwater";
	if (document.title !== title) document.title = title;
}
