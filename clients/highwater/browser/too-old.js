// Not a module, and in old syntax, because it must run where the rest cannot even be parsed.

if (
	typeof DecompressionStream === "undefined" ||
	!CSS.supports("selector(:has(a))") ||
	!CSS.supports("color: color-mix(in srgb, red, red)")
) {
	const notice = document.createElement("p");
	notice.setAttribute("role", "alert");
	notice.style.cssText = "padding: 16px; background: #ffc83d; color: #14293a; text-align: center";
	notice.textContent =
		"This browser is too old for Highwater, so this page may not work. " +
		"It needs Safari 16.4 (iOS 16.4), Chrome 111 or Firefox 121, or a later one.";
	document.body.insertBefore(notice, document.body.firstChild);
}
