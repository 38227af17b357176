import { isUtf8 } from 'node:buffer';

/** Windows-1252 from 0x80 to 0x9F. Some versions of Node decode these bytes as Latin-1, which has only controls there. */
const WINDOWS_SIGNS = '€�‚ƒ„…†‡ˆ‰Š‹Œ�Ž��‘’“”•–—˜™š›œ�žŸ';

/** Without a byte order mark, the zero half of the first character tells: a manifest starts in ASCII. */
function utf16Order([first, second]: Uint8Array): 'little' | 'big' | undefined {
  if (second === undefined) return undefined;
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return 'little';
  return (first === 0xfe && second === 0xff) || (first === 0 && second !== 0) ? 'big' : undefined;
}

/** Run by run, since an old editor adds its own bytes to a file whose other lines are UTF-8. */
function decodeMixed(bytes: Buffer): string {
  return bytes.toString('latin1').replace(/[\x80-\xFF]+/g, (run) => {
    const raw = Buffer.from(run, 'latin1');
    if (isUtf8(raw)) return raw.toString();
    return run.replace(/[\x80-\x9F]/g, (sign) => WINDOWS_SIGNS.charAt(sign.charCodeAt(0) - 0x80));
  });
}

function decodeBytes({ buffer, byteOffset, byteLength }: Uint8Array): string {
  const bytes = Buffer.from(buffer, byteOffset, byteLength);
  const order = utf16Order(bytes);
  if (order === undefined) return isUtf8(bytes) ? bytes.toString() : decodeMixed(bytes);
  const units = bytes.subarray(0, byteLength - (byteLength % 2));
  return (order === 'big' ? Buffer.from(units).swap16() : units).toString('utf16le');
}

/** The same text however the file was saved, with every line where it was. `cat` leaves marks in mid-file. */
export function decodeText(content: Uint8Array | string): string {
  let text = typeof content === 'string' ? content : decodeBytes(content);
  // A file that was given CRLF twice has two carriage returns before each line feed.
  if (text.includes('\r')) text = text.replace(/\r{1,2}\n|\r/g, '\n');
  return text.includes('\uFEFF') ? text.replace(/(?<=^|[\n}\]])\uFEFF+/g, '') : text;
}
