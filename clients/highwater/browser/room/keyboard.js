import { isSecret, waitingIn } from "./states.js";

/** Which of the seats that share a device is shown, in a game with a state for each seat. */
export class SharedKeyboard {
	/** An index into the room's sockets. */
	shown = 0;
	/** The shown seat's secrets are hidden until its player asks for them. */
	covered = false;
	/** Set once a seat has had secrets, so that an empty hand does not give itself away. */
	hasSecrets = false;
	asks = true;

	/** Moves on to a seat that must act. Gives true if what may be seen has changed. @param {LiveRoom[]} sockets */
	follow(sockets) {
		const [{ state, seq }, other] = [sockets[this.shown], sockets[1 - this.shown]];
		if (!other || !state.waiting) return false;
		const isNews = !this.hasSecrets && sockets.some((socket) => isSecret(socket.state.private));
		this.hasSecrets ||= isNews;
		const awaited = sockets.map(({ seat }) => seat !== null && waitingIn(state).includes(seat));
		// Only between equal states, so that no event is shown twice or missed.
		const passes = other.seq === seq && !awaited[this.shown] && awaited[1 - this.shown];
		if (passes) this.shown = 1 - this.shown;
		if (!this.hasSecrets || !(passes || isNews)) return false;
		this.covered = this.asks && state.status === "playing";
		return true;
	}
}
