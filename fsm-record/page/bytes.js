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
    return this.view.getUint8(this.at++);
  }

  number() {
    for (let number = 0, scale = 1; ; scale *= 128) {
      const byte = this.byte();
      number += (byte & 127) * scale;
      if (byte < 128) return number;
    }
  }

  f32() {
    return this.view.getFloat32(this.skip(4), true);
  }

  text() {
    return utf8.decode(this.bytes.subarray(this.skip(this.number()), this.at));
  }

  /** @param {Uint8Array | undefined} old */
  patched(old) {
    const bytes = new Uint8Array(this.number());
    if (old) bytes.set(old.length > bytes.length ? old.subarray(0, bytes.length) : old);
    for (let at = 0; at < bytes.length; ) {
      at += this.number();
      for (let count = this.number(); count > 0; count--) bytes[at++] = this.bytes[this.at++];
    }
    return bytes;
  }
}
