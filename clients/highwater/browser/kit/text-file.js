/** A file's text, whether it is UTF-8, UTF-16, UTF-32 or Windows-1252. @param {File} file @param {number} limit */
export async function readText(file, limit) {
	if (file.size > limit) throw new Error(`${file.name} is too large: the limit is ${limit / 2 ** 20} MiB`);
	const bytes = new Uint8Array(await file.arrayBuffer());
	let text;
	try {
		text = decode(bytes);
	} catch {
		text = new TextDecoder("windows-1252").decode(bytes).replace(/^ï»¿/, "");
	}
	return text.replace(/^\ufeff+/, "").replace(/\r\n?/g, "\n");
}

/** @param {Uint8Array} bytes */
function decode(bytes) {
	const view = new DataView(bytes.buffer);
	const head = bytes.subarray(0, 200);
	for (const little of [true, false]) {
		if (bytes.length >= 4 && view.getUint32(0, little) === 0xfeff) {
			const character = (/** @type {number} */ i) => String.fromCodePoint(view.getUint32(4 * i, little));
			return Array.from({ length: bytes.length / 4 }, (_, i) => character(i)).join("");
		}
	}
	// Without a mark, UTF-16 shows itself by the zero in every other byte of Latin text.
	const wide = (/** @type {number} */ odd) =>
		view.getUint16(0, !!odd) === 0xfeff ||
		head.filter((b, i) => !b && i % 2 === odd).length * 4 > head.length;
	return new TextDecoder(wide(1) ? "utf-16le" : wide(0) ? "utf-16be" : "utf-8", { fatal: true }).decode(
		bytes,
	);
}
