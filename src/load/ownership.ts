const OUR_CODE = new URL('../', import.meta.url).href;

/** Whether a module is a file of the user's, and not part of this package or of a library. */
export function isUsers(url: string): boolean {
  return url.startsWith('file:') && !url.startsWith(OUR_CODE) && !url.includes('/node_modules/');
}
