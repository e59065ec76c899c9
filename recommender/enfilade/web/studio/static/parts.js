// What the studio's screens share: calls with the staff token, messages, and small controls.

import { el, fill } from '/visitor/dom.js';

let waiting = 0, fading;

export function say(message, failed = false) {
  const status = document.getElementById('status');
  status.textContent = message;
  status.className = failed ? 'failed' : '';
  clearTimeout(fading);
  fading = setTimeout(() => { status.textContent = ''; }, failed ? 15000 : 5000);
}

/** A refusal that the server explained. main.js shows its message. */
export class Refusal extends Error {}

/** Call the API. A path with no leading slash is under /v1/studio. Gives JSON, or a picture's address. */
export async function call(path, body, method = body === undefined ? 'GET' : 'POST') {
  document.body.classList.toggle('busy', ++waiting > 0);
  try {
    const response = await fetch(path.startsWith('/') ? path : `/v1/studio/${path}`, {
      method,
      body: body instanceof Blob ? body : JSON.stringify(body),
      headers: { Authorization: `Bearer ${encodeURIComponent(sessionStorage.staffToken ?? '')}` },
      keepalive: path === 'link',
    }).catch(() => { throw new Refusal('The guide does not answer. Is `enfilade serve` running?'); });
    if (!response.ok) {
      const { detail } = await response.json().catch(() => ({ detail: response.statusText }));
      throw Object.assign(new Refusal(detail), { status: response.status });
    }
    const json = response.headers.get('content-type') === 'application/json';
    return json ? await response.json() : URL.createObjectURL(await response.blob());
  } finally {
    document.body.classList.toggle('busy', --waiting > 0);
  }
}

export const query = (path, keys) => call(`${path}?${new URLSearchParams(keys)}`);

export const button = (text, onclick, attributes) => el('button', { type: 'button', onclick, ...attributes }, text);

export const field = (text, control) =>
  control.type === 'checkbox' ? el('label', { class: 'tick' }, control, text) : el('label', {}, text, control);

/** A list to choose from, of [value, text] pairs. */
export const select = (options, attributes) =>
  el('select', attributes, options.map(([value, text = value]) => el('option', { value }, text)));

export const card = (title, ...children) => el('section', { class: 'card' }, title && el('h2', {}, title), children);

export const row = (...children) => el('div', { class: 'row' }, children);

export const hint = (text) => el('p', { class: 'hint' }, text);

export const table = (headings, rows) => el('table', {},
  el('thead', {}, el('tr', {}, headings.map((heading) => el('th', {}, heading)))),
  el('tbody', {}, rows.map((cells) => el('tr', {}, cells.map((cell) => el('td', {}, cell))))));

export const count = (number, thing) => `${number.toLocaleString('en')} ${thing}${number === 1 ? '' : 's'}`;

export const floorName = (floor) => floor.name ?? (/^-?\d+$/.test(floor.id) ? `Floor ${floor.id}` : floor.id || 'The museum');

/** A search box that calls `choose` with the work that is picked. */
export function finder(label, choose) {
  const results = el('ul', { class: 'choices' });
  let pause;
  const look = async (text) => {
    const works = text.trim() ? await query('search', { text }) : [];
    if (text !== input.value) return;
    fill(results, works.map((work) => el('li', {}, button(
      [work.title, el('small', {}, [work.id, work.place, !work.offered && 'not on offer'].filter(Boolean).join(' · '))],
      () => choose(work)))), text.trim() && !works.length && el('li', { class: 'hint' }, 'No work has those words.'));
  };
  const input = el('input', {
    type: 'search', maxlength: 200, placeholder: 'Title, artist, number…',
    oninput: () => { clearTimeout(pause); pause = setTimeout(() => look(input.value), 200); },
  });
  return el('div', {}, field(label, input), results);
}

/** A tour's summary, stops and map. */
export async function tourOf(request) {
  const { tour, map } = await call('tour', request);
  const estimated = tour.estimated ? ' (estimated)' : '';
  return [
    el('p', {}, `${count(tour.stops.length, 'stop')}, ${Math.round(tour.minutes)} minutes, ${Math.round(tour.metres)} metres${estimated}.`),
    tour.notes.map(hint),
    el('img', {
      src: URL.createObjectURL(new Blob([map], { type: 'image/svg+xml' })),
      alt: `Map of the tour: ${tour.stops.map((stop) => stop.title).join('; ')}`,
    }),
  ];
}

export const correct = async (correction) => {
  const made = await call('corrections', { author: localStorage.curator, ...correction });
  say(`Saved as correction ${made.number}. It can be undone under Corrections.`);
};
