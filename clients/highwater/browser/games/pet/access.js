// Who holds the pet: carers, tokens, and other devices.

import { qrCode } from "../../kit/canvas.js";
import { ask, button, copyField, dialog, field, h, keyed, rowForm, toast } from "../../kit/dom.js";
import { reopen } from "../../kit/router.js";
import { api } from "../../net/api.js";
import { reachNote } from "../../room/sharing.js";

/** Nobody would see the warning once the page is gone. @param {PetRoom} room */
export function wakeOnLeaving(room) {
	const { signal } = room;
	function wake() {
		const headers = { Authorization: `Bearer ${room.tokens.token}`, "Content-Type": "application/json" };
		const request = { method: "POST", headers, body: '{"action":{"do":"wake"}}', keepalive: true };
		if (room.state.game.sleep) fetch(`v1/rooms/${room.id}/actions`, request).catch(() => {});
	}
	// A phone stops a hidden page without a word, so hiding it there counts as leaving.
	const hidden = () => document.hidden && matchMedia("(pointer: coarse)").matches && wake();
	signal.addEventListener("abort", wake);
	addEventListener("pagehide", wake, { signal });
	document.addEventListener("freeze", wake, { signal });
	document.addEventListener("visibilitychange", hidden, { signal });
}

/** @param {PetRoom} room */
export function accessCard(room) {
	const element = h("section.card", { hidden: room.seat === null });
	const show = keyed(element);

	async function move() {
		const { code, url, qr, expires_in_s } = await room.call("POST", "transfer", {});
		const text = `Scan this or open the link there, or enter the code. It works once, within ${Math.round(expires_in_s / 60)} minutes, and this device then only visits.`;
		dialog(
			"Move to another device",
			copyField("Link", url),
			reachNote(url),
			h("div.invite", {}, qrCode(qr, "The link as a QR code"), h("p", {}, text, h("b.code", {}, code))),
		);
	}

	const replace = () =>
		ask(
			"Replace your token?",
			"Anyone who has the old one loses this seat. You keep it.",
			"Replace it",
			async () => {
				room.storeTokens({ token: (await room.call("POST", "token", {})).token });
				reopen();
				// The old socket may have closed before the reply came, which reads as a lost seat.
				document.getElementById("toasts")?.replaceChildren();
				toast("Your token is replaced.");
			},
		);

	async function invite() {
		const { url } = await api("GET", `rooms/${room.id}`);
		const password = h("input", { required: true, autocomplete: "off", autocapitalize: "none" });
		async function admit() {
			await room.call("POST", "invitation", { password: password.value });
			const isFree = (await api("GET", `rooms/${room.id}`)).state.seats.includes(null);
			toast(isFree ? "A seat is free. Send the link and the password." : "Changed, but every seat is taken.");
		}
		async function close() {
			await room.call("DELETE", "invitation");
			toast("Nobody else can join until you invite again.");
		}
		dialog(
			"Invite",
			h("p", {}, "Friends can visit with this link. With a password from the owner, they can be carers."),
			copyField("Invite link", url),
			reachNote(url),
			!room.seat && [
				rowForm(field("New password", password), "Invite a carer", admit),
				button("Let nobody else join", close, ".quiet"),
			],
		);
	}

	/** @param {{name: string} | null} carer @param {number} seat */
	function evict(carer, seat) {
		if (!carer || !seat || (room.seat && room.seat !== seat)) return;
		const label = room.seat ? "Stop being a carer" : `Evict ${carer.name}`;
		const warning = room.seat
			? "The seat becomes free."
			: "The password stops working too, until you invite again.";
		async function remove() {
			if (!room.seat) await room.call("DELETE", "invitation");
			await room.call("DELETE", `seats/${seat}`);
		}
		return button(label, () => ask(`${label}?`, warning, "Yes", remove));
	}

	const build = () => [
		h("h2", {}, "Keeping"),
		h(
			"div.row",
			{},
			button("Invite", invite),
			button("Move to another device", move),
			button("Replace token", replace),
			room.state.seats.map(evict),
		),
	];
	return { element, update: () => show(room.state.seats, build) };
}
