// What the phone remembers. Nothing is written until the visitor has answered the notice.
// Each scan of a QR code opens another tab, so every change starts from what is stored.
const VISIT = 'enfilade-visit';
const COPIES = 'enfilade-copies';
const MOST_COPIES = 500;

const blank = () => ({
  sharing: null, // whether the museum may store this visit; null until asked
  party: null,
  ticket: null, // {visitor, token}
  staff: false,
  language: null,
  at: null, // a position's id
  views: [], // {presentation, rating}, oldest first
  themes: [],
  answers: [], // the interview's, which are not views
  skipped: [],
  stepFree: false,
  outing: null, // the tour that is under way
  closing: null,
  outbox: [], // {key, path, body}, not yet acknowledged
  erasing: [], // tokens whose erasure is not yet acknowledged
});

export const state = blank();
let copies = load(COPIES) ?? {};
let unsaved = false;

function load(key) {
  try {
    return JSON.parse(localStorage.getItem(key));
  } catch {
    return null;
  }
}

function save(key, value) {
  try {
    if (value) localStorage.setItem(key, JSON.stringify(value));
    else localStorage.removeItem(key);
    return true;
  } catch {
    return false; // full or forbidden, so the visit lasts as long as this tab
  }
}

export function reread() {
  const stored = unsaved ? null : load(VISIT);
  if (stored || state.sharing !== null) Object.assign(state, unsaved ? {} : blank(), stored);
  return state;
}

export function change(edit) {
  edit(reread());
  const kept = state.sharing !== null || state.erasing.length ? state : null;
  unsaved = !(save(VISIT, kept) || (save(COPIES, null) && save(VISIT, kept)));
  dispatchEvent(new Event('changed'));
}

/** Start again from nothing, but for erasures that are still to be sent. */
export function forget(more = {}) {
  copies = {};
  save(COPIES, null);
  change(() => Object.assign(state, blank(), { erasing: state.erasing, language: state.language }, more));
}

/** A copy of something that the server said, as {time, value}. */
export const copyOf = (key) => copies[key];

export function keepCopies(entries = []) {
  const all = { ...load(COPIES), ...copies };
  for (const [key, value] of entries) all[key] = { time: Date.now(), value };
  copies = Object.fromEntries(
    Object.entries(all)
      .sort((a, b) => b[1].time - a[1].time)
      .slice(0, MOST_COPIES),
  );
  if (reread().sharing !== null) save(COPIES, copies);
}

addEventListener('storage', () => {
  copies = load(COPIES) ?? {};
});
reread();
