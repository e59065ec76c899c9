// Signing in, and showing the screen that the address names.

import { el, fill, go } from '/visitor/dom.js';
import building from './building.js';
import corrections from './corrections.js';
import explore from './explore.js';
import { Refusal, call, card, field, hint, row, say } from './parts.js';
import thresholds from './thresholds.js';
import traffic from './traffic.js';
import trying from './trying.js';

const SCREENS = {
  explore: ['Explore', explore],
  try: ['Be a visitor', trying],
  corrections: ['Corrections', corrections],
  building: ['Building', building],
  traffic: ['Traffic and experiments', traffic],
  thresholds: ['Thresholds', thresholds],
};
const main = document.querySelector('main');

function signIn() {
  const token = el('input', { type: 'password', required: true, autocomplete: 'current-password' });
  const name = el('input', { value: localStorage.curator, maxlength: 200, autocomplete: 'name' });
  const onsubmit = (event) => {
    event.preventDefault();
    sessionStorage.staffToken = token.value.trim();
    localStorage.curator = name.value;
    go();
  };
  fill(main, el('h1', {}, 'Sign in'), card(null, el('form', { onsubmit },
    row(field('Staff token', token), field('Your name, for corrections', name), el('button', { class: 'main' }, 'Sign in')),
    hint('Whoever runs Enfilade gets the token with “enfilade db token”.'))));
}

async function show() {
  if (!sessionStorage.staffToken) return signIn();
  const hash = location.hash, [asked, id] = hash.slice(1).split('=');
  const name = Object.hasOwn(SCREENS, asked) ? asked : 'explore';
  const museum = await call('museum');
  document.getElementById('museum').textContent = museum.settings.name ?? '';
  fill(document.querySelector('nav'), Object.entries(SCREENS).map(([screen, [title]]) =>
    el('a', { href: `#${screen}`, 'aria-current': screen === name && 'page' }, title)));
  const content = await SCREENS[name][1](museum, id && decodeURIComponent(id));
  if (hash === location.hash) fill(main, content);
}

addEventListener('unhandledrejection', (event) => {
  if (!(event.reason instanceof Refusal)) return;
  event.preventDefault();
  if (![401, 403].includes(event.reason.status)) return say(event.reason.message, true);
  sessionStorage.removeItem('staffToken');
  say('That is not the staff token.', true);
  signIn();
});
addEventListener('hashchange', show);
show();
