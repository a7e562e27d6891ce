// Reads what `bytes.rs` writes.

const utf8 = new TextDecoder("utf-8", { ignoreBOM: true });

export class Reader {
  at = 0;

  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.bytes = bytes;
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  /** @param {string} text */
  static ofBase64(text) {
    const letters = atob(text);
    const bytes = new Uint8Array(letters.length);
    for (let index = 0; index < bytes.length; index++) bytes[index] = letters.charCodeAt(index);
    return new Reader(bytes);
  }

  get hasMore() {
    return this.at < this.bytes.length;
  }

  /**
   * Gives the place from before the skip.
   * @param {number} count
   */
  skip(count) {
    this.at += count;
    return this.at - count;
  }

  byte() {
    return this.bytes[this.at++];
  }

  number() {
    for (let number = 0, scale = 1; ; scale *= 128) {
      const byte = this.byte();
      number += (byte & 127) * scale;
      if (!(byte & 128)) return number;
    }
  }

  f32() {
    return this.view.getFloat32(this.skip(4), true);
  }

  text() {
    const length = this.number();
    return length > 0 ? utf8.decode(this.bytes.subarray(this.skip(length), this.at)) : "";
  }

  /**
   * Changes the first `length` of `old`, or of a longer copy, and gives that.
   * @param {Uint8Array} old
   * @param {number} length
   */
  patch(old, length) {
    const bytes = old.length < length ? new Uint8Array(2 * length) : old;
    if (bytes !== old) bytes.set(old);
    for (let at = 0; at < length;) {
      at += this.number();
      for (let count = this.number(); count > 0; count--) bytes[at++] = this.bytes[this.at++];
    }
    return bytes;
  }
}
