// msgpack, for the values that it shares with JSON.

const utf8 = new TextEncoder();
const text = new TextDecoder("utf-8", { ignoreBOM: true });

/** @param {unknown} root */
export function encode(root) {
	/** @type {number[]} */
	const out = [];
	const scratch = new DataView(new ArrayBuffer(8));
	/** Writes a tag, then the last bytes of the scratch. @param {number} tag @param {number} size */
	const flush = (tag, size) => out.push(tag, ...new Uint8Array(scratch.buffer, 8 - size));
	/** @param {number} length @param {number} fixed @param {number} limit @param {number} wide */
	function head(length, fixed, limit, wide) {
		scratch.setUint32(4, length);
		if (length < limit) out.push(fixed + length);
		else if (length < 0x10000) flush(wide, 2);
		else flush(wide + 1, 4);
	}
	/** @param {unknown} value */
	function write(value) {
		if (value == null) out.push(0xc0);
		else if (typeof value === "boolean") out.push(value ? 0xc3 : 0xc2);
		else if (typeof value === "number" && Number.isSafeInteger(value)) {
			scratch.setBigInt64(0, BigInt(value));
			if (value >= -32 && value < 128) out.push(value & 0xff);
			else if (Math.abs(value) < 0x8000) flush(0xd1, 2);
			else flush(0xd3, 8);
		} else if (typeof value === "number") {
			scratch.setFloat64(0, value);
			flush(0xcb, 8);
		} else if (typeof value === "string") {
			const bytes = utf8.encode(value);
			head(bytes.length, 0xa0, 32, 0xda);
			for (const byte of bytes) out.push(byte);
		} else if (Array.isArray(value)) {
			head(value.length, 0x90, 16, 0xdc);
			value.forEach(write);
		} else {
			const entries = Object.entries(value).filter(([, item]) => item !== undefined);
			head(entries.length, 0x80, 16, 0xde);
			entries.flat().forEach(write);
		}
	}
	write(root);
	return Uint8Array.from(out);
}

/** @param {ArrayBuffer} buffer @returns {unknown} */
export function decode(buffer) {
	const view = new DataView(buffer);
	let at = 0;
	/** @param {number} size */
	function take(size) {
		at += size;
		if (at > buffer.byteLength) throw new RangeError("msgpack: cut short");
		return at - size;
	}
	/** @param {number} size */
	function integer(size, signed = false) {
		let value = signed ? view.getInt8(take(1)) : view.getUint8(take(1));
		for (let i = 1; i < size; i++) value = value * 256 + view.getUint8(take(1));
		return value;
	}
	/** @param {number} length */
	const string = (length) => text.decode(new Uint8Array(buffer, take(length), length));
	/** @param {number} length */
	const list = (length) => Array.from({ length }, read);
	/** @param {number} length */
	const map = (length) => Object.fromEntries(Array.from({ length }, () => [read(), read()]));
	/** @returns {unknown} */
	function read() {
		const tag = integer(1);
		if (tag < 0x80) return tag;
		if (tag < 0x90) return map(tag - 0x80);
		if (tag < 0xa0) return list(tag - 0x90);
		if (tag < 0xc0) return string(tag - 0xa0);
		if (tag >= 0xe0) return tag - 0x100;
		if (tag === 0xc0) return null;
		if (tag === 0xc2 || tag === 0xc3) return tag === 0xc3;
		if (tag === 0xca) return view.getFloat32(take(4));
		if (tag === 0xcb) return view.getFloat64(take(8));
		if (tag >= 0xcc && tag <= 0xd3) return integer(1 << (tag & 3), tag >= 0xd0);
		if (tag >= 0xd9 && tag <= 0xdb) return string(integer(1 << (tag - 0xd9)));
		if (tag >= 0xdc) return (tag < 0xde ? list : map)(integer(2 << (tag & 1)));
		throw new TypeError(`msgpack: unsupported type 0x${tag.toString(16)}`);
	}
	const value = read();
	if (at < buffer.byteLength) throw new RangeError("msgpack: bytes left over");
	return value;
}
