import { recall } from "./storage.js";

/** @type {AudioContext | undefined} */
let audio;

/**
 * Plays pitches in Hz (0 is a rest), each for `seconds`, unless sound is off.
 * @param {number[]} pitches @param {OscillatorType} [type]
 */
export function play(pitches, seconds = 0.08, type = "triangle") {
	// Browsers allow sound only once the page has been touched.
	if (recall("muted") || !navigator.userActivation?.hasBeenActive) return;
	audio ??= new AudioContext();
	const voice = new OscillatorNode(audio, { type });
	const volume = new GainNode(audio, { gain: 0 });
	voice.connect(volume).connect(audio.destination);
	let at = audio.currentTime;
	for (const pitch of pitches) {
		voice.frequency.setValueAtTime(pitch, at);
		volume.gain.setValueAtTime(pitch && 0.08, at).linearRampToValueAtTime(0, at + seconds);
		at += seconds;
	}
	voice.start();
	voice.stop(at);
}
