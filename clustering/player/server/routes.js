// The addresses of the player's files and routes. server.py lists them.

export function route(/** @type {string} */ path) {
  return new URL(`../${path}`, import.meta.url).href;
}

// Its bytes, or null if it cannot be had.
export async function fetchFile(/** @type {string} */ id) {
  try {
    const response = await fetch(route(`file/${id}`));
    return response.status === 200 ? new Uint8Array(await response.arrayBuffer()) : null;
  } catch {
    return null;
  }
}
