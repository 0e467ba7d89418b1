// What the page remembers. A browser may refuse, as in a sandboxed frame or when its store is full.

// If a local file opens its store before Chromium has registered the page, it can get an empty one that silently keeps
// nothing. Reading the cookies waits for an answer from the browser, so this must come before any use of a store.
try {
  void document.cookie;
} catch {
  // A frame that may not read cookies has no store either.
}

function recall(key, store = "localStorage") {
  try {
    return JSON.parse(window[store].getItem(`srcaudit:${key}`));
  } catch {
    return null;
  }
}

/** Store a value, or forget it if it is null. Returns whether the browser did so. */
function remember(key, value, store = "localStorage") {
  try {
    if (value === null) window[store].removeItem(`srcaudit:${key}`);
    else window[store].setItem(`srcaudit:${key}`, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/** The stored keys that start with `prefix`, in order. */
function recallKeys(prefix) {
  try {
    return Object.keys(localStorage).filter((key) => key.startsWith(`srcaudit:${prefix}`)).map((key) => key.slice("srcaudit:".length)).sort();
  } catch {
    return [];
  }
}
