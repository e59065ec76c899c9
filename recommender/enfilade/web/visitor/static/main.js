// Shows the screen that the address names. A screen gives its elements, or the address of another screen.
import { questions, start, welcome } from './arriving.js';
import { exhibit, find, gone, here, next, work } from './browsing.js';
import { museum, readMuseum } from './catalogue.js';
import { address, el, fill, go, icon } from './dom.js';
import { finish, you } from './leaving.js';
import { NoSignal, offline, Refused } from './network.js';
import { beginTrial } from './outbox.js';
import { actions, button, heading } from './parts.js';
import { change, reread, state } from './state.js';
import { tour } from './touring.js';
import { arriveAt } from './visit.js';
import { SPOKEN, spoken, t } from './words.js';

const SCREENS = new Map(
  Object.entries({ start, questions, tour, work, exhibit, here, next, find, you, finish }),
);
const TABS = { tour: ['tour', 'start', 'questions', 'finish'], next: ['next'], find: ['find'], you: ['you'] };
const [main, nav, name, signal] = ['main', 'nav', '#museum', '#signal'].map((part) =>
  document.querySelector(part),
);

let trial = null;
let latest = 0;
let waitingForSignal = false;

const fragment = () => new URLSearchParams(location.hash.slice(1).replaceAll('+', '%2B'));
const route = () => [...fragment()][0] ?? [];

async function content(screen, id) {
  if (trial) {
    if (!(await beginTrial(trial.get('staff'), trial.get('party') || null))) return [heading(t('badTrial'))];
    trial = null;
  }
  if (!state.language) {
    const { languages, language } = await readMuseum();
    const preferred = navigator.languages.map((tag) => tag.slice(0, 2));
    change(
      () => (state.language = preferred.find((code) => [...SPOKEN, ...languages].includes(code)) ?? language),
    );
  }
  await readMuseum();
  if (state.sharing === null) return welcome(screen);
  navigator.serviceWorker?.register('/visitor/offline.js', { scope: '/' }).catch(() => {});
  return SCREENS.has(screen) ? SCREENS.get(screen)(id) : 'tour';
}

function failure(error) {
  if (!(error instanceof NoSignal || error instanceof Refused)) reportError(error);
  if (error.status === 404) return gone();
  waitingForSignal = offline;
  return [
    heading(t('needsSignal')),
    el('p', null, t('nothingLost')),
    actions(button(t('retry'), () => go(), 'primary')),
  ];
}

async function show() {
  const turn = ++latest;
  if (route()[0] === 'staff') {
    trial = fragment();
    history.replaceState(null, '', '/'); // the token stays out of the history and of storage
  }
  const [screen, id] = route();
  const choosingLanguage = document.activeElement?.id === 'language';
  reread();
  waitingForSignal = false;
  main.inert = true;
  const shown = await content(screen, id).catch(failure);
  if (turn !== latest) return;
  if (typeof shown === 'string') {
    history.replaceState(null, '', `#${shown}`);
    return show();
  }
  main.inert = false;
  fill(main, shown);
  frame(screen);
  scrollTo(0, 0);
  const focused = main.querySelector(choosingLanguage ? '#language' : '#outcome') ?? main.querySelector('h1');
  focused.focus({ preventScroll: true });
}

function frame(screen) {
  document.documentElement.lang = spoken();
  document.title = `${main.querySelector('h1').textContent} · ${museum.name ?? t('guide')}`;
  fill(name, museum.name ?? t('guide'), state.staff && el('b', null, t('trial')));
  nav.hidden = state.sharing === null;
  fill(
    nav,
    Object.entries(TABS).map(([tab, screens]) =>
      el('a', { href: address(tab), 'aria-current': screens.includes(screen) && 'page' }, icon(tab), t(tab)),
    ),
  );
  showSignal();
}

function showSignal() {
  const erasing = state.erasing.length && (offline || route()[0] === 'erased');
  const text = erasing ? t('erasing') : offline && state.sharing !== null ? t('offline') : '';
  if (signal.textContent !== text) signal.textContent = text;
}

addEventListener('hashchange', show);
addEventListener('changed', () => {
  showSignal();
  if (waitingForSignal && !offline) show();
});

// A QR code says where the visitor is once. A later reload must not put them back there.
const at = new URLSearchParams(location.search).get('at');
if (at) {
  arriveAt(at);
  history.replaceState(null, '', `/${route()[0] === 'staff' ? location.hash : address('here', at)}`);
}
show();
