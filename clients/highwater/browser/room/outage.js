import { h } from "../kit/dom.js";

/** Gives a function that shows, or takes away, the notice of a lost connection. @param {HTMLElement} page @param {LiveRoom} live */
export function outageNotice(page, live) {
	const notice = h("p.outage", { role: "alert" });
	return () => {
		page.classList.toggle("offline", !live.connected);
		if (live.connected) return notice.remove();
		if (notice.isConnected) return;
		const isTimed = live.clock && live.state.status === "playing";
		const kept = live.seat === null ? "" : "Your seat is kept.";
		const clocks = isTimed ? " Clocks stop while the server is down." : "";
		notice.replaceChildren(h("b", {}, "No connection. Trying again…"), h("small", {}, kept, clocks));
		page.append(notice);
	};
}
