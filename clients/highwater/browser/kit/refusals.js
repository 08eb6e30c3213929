// Putting a refusal beside the field that it is about, in that field's words.

const NEXT_FAULT = /; (?=\w+[._]\w)/;
/** A quotation, which is the user's own text, or a word that may be a field's path. */
const TERM = /"(?:[^"\\]|\\.)*"|(\w+(?:\.\w+)*)(?:\[(\d+)\])?/g;
let notesMade = 0;

/** @typedef {{control: HTMLElement, label: Element, title: string, path: string}} FormField */

/** A control's `name` is its path in the request. One without goes by its label. @param {Element} form */
const fieldsOf = (form) =>
	[...form.querySelectorAll("label")].flatMap((label) => {
		const { control } = label;
		const title = (label.querySelector("span") ?? label).textContent;
		const path = control?.getAttribute("name") ?? title.toLowerCase();
		return control ? [{ control, label, title, path }] : [];
	});

const lastPart = (/** @type {string} */ path) => path.toLowerCase().split(".").at(-1);

/** @param {FormField[]} fields @param {string} path */
const find = (fields, path) =>
	fields.find((field) => field.path === path.toLowerCase()) ??
	fields.find((field) => lastPart(field.path) === lastPart(path));

/** @param {string} fault @param {FormField[]} fields @param {FormField} [about] */
function reworded(fault, fields, about) {
	const text = fault.replace(TERM, (term, path = "", index, at) => {
		const isOwn = about && at === 0 && lastPart(path) === lastPart(about.path);
		// A plain word is left as it is.
		const field = isOwn ? about : (/[._]/.test(path) || index) && find(fields, path);
		if (!field) return term;
		return index ? `entry ${+index + 1} of ${field.title}` : field.title;
	});
	return text.replace(/^./, (first) => first.toUpperCase());
}

/** @param {FormField} field @param {string} text */
function mark({ control, label }, text) {
	const note = document.createElement("small");
	Object.assign(note, { id: `fault-${++notesMade}`, className: "fault", role: "alert", textContent: text });
	// Outside the label, or it would become part of the control's name.
	label.after(note);
	control.ariaInvalid = "true";
	control.setAttribute("aria-describedby", note.id);
	control.addEventListener("input", () => unmark(control), { once: true });
	control.closest("details")?.setAttribute("open", "");
}

/** @param {Element} control */
function unmark(control) {
	document.getElementById(control.getAttribute("aria-describedby") ?? "")?.remove();
	for (const name of ["aria-invalid", "aria-describedby"]) control.removeAttribute(name);
}

/** @param {Element} form */
export function clearRefusal(form) {
	for (const control of form.querySelectorAll("[aria-invalid]")) unmark(control);
}

/** Shows each of an error's faults, and gives what belongs to none of the fields. @param {Element} form @param {unknown} error */
export function placeRefusal(form, error) {
	const { message = `${error}`, field: first = "" } = /** @type {{message?: string, field?: string}} */ (
		error
	);
	const fields = fieldsOf(form);
	clearRefusal(form);
	const unplaced = message.split(NEXT_FAULT).flatMap((fault, n) => {
		const field = find(fields, (n ? fault : first).split(/[ []/)[0]);
		const text = reworded(fault, fields, field);
		if (field) mark(field, text);
		return field ? [] : [text];
	});
	const control = fields.find((field) => field.control.ariaInvalid)?.control;
	control?.focus();
	control?.scrollIntoView({ block: "center" });
	return unplaced.join(". ");
}
