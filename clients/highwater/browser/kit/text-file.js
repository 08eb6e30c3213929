import { api } from "../net/api.js";

const REPLAY_KIB = 64 * 1024;
const TEXT_KIB = 191; // in Base64, the most that fits in a request

/** @param {File} file @param {number} kib @param {"readAsText" | "readAsDataURL"} how @returns {Promise<string>} */
function load(file, kib, how) {
	const limit = kib < 1024 ? `${kib} KiB` : `${kib / 1024} MiB`;
	if (file.size > kib * 1024) throw new Error(`${file.name} is too large: the limit is ${limit}`);
	return new Promise((resolve, reject) => {
		const reader = new FileReader();
		reader.onload = () => resolve(`${reader.result}`);
		reader.onerror = () => reject(reader.error);
		reader[how](file);
	});
}

/** @param {File} file */
const encoded = async (file) => ({
	base64: (await load(file, TEXT_KIB, "readAsDataURL")).split(",")[1] ?? "",
});

/** The game that wrote a save, and the options that continue from it. @param {File} file */
export const readSave = async (file) => api("POST", "saves", await encoded(file));

/** A board or a list, in whichever encoding the server finds it to be. @param {File} file @returns {Promise<string>} */
export async function readText(file) {
	return (await api("POST", "text", await encoded(file))).text;
}

/** A replay is UTF-8, or UTF-16 with a byte-order mark if PowerShell saved it. @param {File} file */
export const readReplay = async (file) =>
	(await load(file, REPLAY_KIB, "readAsText")).replace(/\r\n?/g, "\n");
