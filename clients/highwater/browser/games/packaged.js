// Views that other packages bring. One that fails gives way to the generic view.

import { fill, h, loadStyles } from "../kit/dom.js";
import { eitherSignal } from "../kit/router.js";

/** The address of a package's file, if it has that file. @param {GameInfo} info @param {string} file */
export const packagedFile = ({ name, browser_files: files }, file) =>
	files?.includes(file)
		? new URL(`static/packages/${encodeURIComponent(name)}/${file}`, document.baseURI)
		: undefined;

/** @param {GameInfo} info @returns {PackagedView | undefined} */
export function packagedView(info) {
	const script = packagedFile(info, "view.js")?.href;
	return script ? { script, styles: packagedFile(info, "style.css") } : undefined;
}

/** Only what is public, so that a view cannot come to depend on the rest. @param {ShownRoom} room @param {AbortSignal} signal @returns {PublicRoom} */
function publicPart(room, signal) {
	const { mode, game, timing, options, stage, panel, sound } = room;
	return {
		...{ mode, game, timing, options, stage, panel, sound, signal },
		get state() {
			return room.state;
		},
		get seat() {
			return room.seat;
		},
		get localSeats() {
			return room.localSeats;
		},
		get viewer() {
			return room.viewer;
		},
		get waiting() {
			return room.waiting;
		},
		get speed() {
			return room.speed;
		},
		legalFor: (seat) => room.legalFor(seat),
		act: (action, seat) => room.act(action, seat),
		busy: (seat) => room.busy(seat),
		onUpdate: (listener) => room.onUpdate((change) => signal.aborted || listener(change)),
	};
}

/** @param {PackagedView} packaged @returns {Promise<ViewModule>} */
export async function loadPackaged({ script, styles }) {
	const [generic, module] = await Promise.all([
		import("./generic.js"),
		import(script).catch((error) => ({
			mount() {
				throw error;
			},
		})),
		styles && loadStyles(styles),
	]);
	return { mount: (room) => guarded(/** @type {ShownRoom} */ (room), module, generic, script) };
}

/** @param {ShownRoom} room @param {{mount(room: PublicRoom): View}} module @param {ViewModule} generic @param {string} script @returns {View} */
function guarded(room, module, generic, script) {
	const failed = new AbortController();
	const signal = eitherSignal(room.signal, failed.signal);
	/** @type {View | undefined} */
	let view;

	/** @param {unknown} error */
	function fallBack(error) {
		failed.abort();
		console.warn(`The view of ${room.game} failed.`, error);
		const text = `This game's own view failed, so its state is shown plainly. ${error}`;
		fill(room.stage, room.mode !== "thumbnail" && h("p.lost", { role: "alert" }, text));
		fill(room.panel);
		view = generic.mount(room);
		view.update({ events: [], jump: true });
	}

	/** @template T @param {() => T} task */
	function attempt(task) {
		try {
			return task();
		} catch (error) {
			if (signal.aborted) throw error;
			fallBack(error);
		}
	}

	/** What a view draws in a later frame fails outside any call of ours. @param {ErrorEvent} event */
	function caught(event) {
		if (!`${event.error?.stack}`.includes(script.replace(/[^/]*$/, ""))) return;
		event.preventDefault();
		if (!signal.aborted) fallBack(event.error);
	}
	addEventListener("error", caught, { signal: room.signal });
	attempt(() => {
		view = module.mount(publicPart(room, signal));
		if (!view?.update) throw new TypeError("mount must return an object with update");
	});
	return {
		update: (change) => attempt(() => view?.update(change)),
		status: () => attempt(() => view?.status?.()),
		seatNote: (seat) => attempt(() => view?.seatNote?.(seat)),
		get ownEvents() {
			return view?.ownEvents;
		},
	};
}
