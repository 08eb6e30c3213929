// The rules of simulation/list_files.py. The server checks the limits.

const QUOTED = /^["“„«](.*)["”“»][,; ]*$/;
const SINGLE_QUOTED = /^['‘](.*)['’][,; ]*$/;

/** One entry a line, quoted or not. @param {string} text */
export function readList(text) {
	if (/^(\{\\rtf|PK\p{Cc}|%PDF)/u.test(text))
		throw new Error("Save the list as plain text, one entry a line");
	const lines = text
		.replaceAll("\x1a", "")
		.replace(/[\u200b\ufeff]/g, "")
		.replace(/[\t\f\v\xa0\u202f]+/g, " ")
		.split("\n")
		.map((line) => line.trim())
		.filter((line) => /[^",; ]/.test(line) && !/^#( |$)/.test(line));
	const quoted = lines.every((line) => SINGLE_QUOTED.test(line)) ? SINGLE_QUOTED : QUOTED;
	const separated = lines.length > 1 && lines.slice(0, -1).every((line) => /[,;]$/.test(line));
	return lines.map((line) => {
		const bare = separated ? line.replace(/[,; ]+$/, "") : line;
		const inner = quoted.exec(bare)?.[1].replaceAll('""', '"').replaceAll('\\"', '"').trim();
		return inner?.replace(/^"([^"]*)"$/, "$1").trim() ?? bare;
	});
}
