/** This module keeps the player's token and choices in the browser, where it allows that. */

/** @typedef {`screen.${string}` | "name" | "token" | "password" | "muted" | "tab" | `lesson ${string}` | `knows ${string}`} Key */

/** Some private windows refuse storage. The page then works until it is closed. */
const inMemory = new Map();

/** @param {Key} key */
export function recall(key) {
  try {
    return localStorage.getItem(`vabanque.${key}`) ?? inMemory.get(key) ?? "";
  } catch {
    return inMemory.get(key) ?? "";
  }
}

/**
 * @param {Key} key
 * @param {string} value
 */
export function keep(key, value) {
  try {
    localStorage.setItem(`vabanque.${key}`, value);
  } catch {
    inMemory.set(key, value);
  }
}
