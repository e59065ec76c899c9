// The pieces that several screens are made of.
import { known, museum } from './catalogue.js';
import { address, el, go, icon } from './dom.js';
import { post } from './outbox.js';
import { change, state } from './state.js';
import { viewOf } from './visit.js';
import { SPOKEN, spoken, t } from './words.js';

export const heading = (...content) => el('h1', { tabindex: -1 }, content);
export const eyebrow = (...content) => el('p', { class: 'eyebrow' }, content);
export const hint = (...content) => el('p', { class: 'hint' }, content);
export const actions = (...buttons) => el('div', { class: 'actions' }, buttons);
export const button = (text, onclick, kind) => el('button', { type: 'button', class: kind, onclick }, text);
export const link = (text, screen, kind = '') =>
  el('a', { class: `button ${kind}`, href: address(screen) }, text);
export const section = (title, ...content) => el('section', null, el('h2', null, title), content);
export const folded = (title, ...content) => el('details', null, el('summary', null, title), content);
export const dotted = (...parts) => parts.filter(Boolean).flatMap((part, n) => (n ? [' · ', part] : [part]));

/** A field of the catalogue, marked with its language so that a screen reader says it properly. */
export function said(record, field) {
  const lang = record?.translated?.includes(field) ? state.language : museum.language;
  return record?.[field] && el('span', { lang, dir: 'auto' }, record[field]);
}

export function floorName(id) {
  const name = museum.floors.find((floor) => floor.id === id)?.name ?? id;
  return name === id && /^-?\d+$/.test(id) ? t('floor', { n: id }) : name;
}

export const whereabouts = (place) =>
  place
    ? [said(place, 'room') || said(place, 'name'), museum.floors.length > 1 && floorName(place.floor)]
    : [];

export const mark = (work) => work.highly_rated && el('span', { class: 'mark' }, icon('smile'), t('highly'));

/** Why a stop or a suggestion was chosen, in the visitor's language where its kind is known. */
export function reason({ reason: english, cause }) {
  const source = known(cause?.source);
  const theme = cause?.kind === 'chosen-theme' ? cause.source : cause?.via?.[0];
  const value = [...museum.themes, ...(source?.themes ?? [])].find(({ id }) => id === theme)?.name ?? theme;
  const key = t(`why ${cause?.kind}`) ? cause.kind : source && cause.via?.length === 1 && 'shared';
  const complete = source || !t(`why ${key}`, { source: '\0' })?.includes('\0');
  const own = complete && t(`why ${key}`, { source: source?.title, value });
  return own || (english && el('span', { lang: 'en' }, english));
}

export const why = (item) =>
  item?.reason && el('p', { class: 'why' }, el('b', null, t('why')), ' ', reason(item));

export function picture(work, kind) {
  // The title stands beside it, and the catalogue has no description of the picture itself.
  const onerror = (event) => event.target.remove();
  return work.image && el('img', { src: work.image, alt: '', class: kind, loading: 'lazy', onerror });
}

/** The suggestion that was opened last, so that its work's screen can give the reason. */
export let opened;

export function open(item) {
  opened = item;
  post('/v1/opened', { presentation: item.id });
}

export function row(href, title, lines, { before, after, onclick } = {}) {
  const details = lines.filter((line) => [line].flat().some(Boolean)).map((line) => el('small', null, line));
  const text = el('span', { class: 'text' }, el('span', { class: 'title' }, title), details);
  return el('li', null, el('a', { href, onclick }, before, text, after));
}

export const rows = (items) => el('ol', { class: 'rows', role: 'list' }, items);

/** `item` is the stop or suggestion that the row stands for, if it is one. */
export function workRow(work, { item, number, where = true } = {}) {
  const view = viewOf(work.id);
  const facts = dotted(
    ...(where ? whereabouts(work.position) : []),
    work.seconds && duration(work.seconds / 60),
  );
  const verdict = view && (view.rating ? t('rated', { n: view.rating }) : t('seen'));
  const lines = [
    dotted(facts.length && facts, mark(work)),
    item?.reason && el('i', null, reason(item)),
    verdict,
  ];
  return row(address('work', work.id), said(work, 'title'), lines, {
    before: number && el('span', { class: 'number' }, String(number)),
    after: picture(work, 'thumbnail'),
    onclick: () => item && open(item),
  });
}

export const duration = (minutes) =>
  minutes >= 60 && minutes % 60 === 0
    ? t('hours', { n: minutes / 60 })
    : t('minutes', { n: Math.ceil(minutes) });

/** Five stars, of which one tap is the whole answer. */
export function stars(question, given, answer) {
  const status = el('p', { class: 'hint', role: 'status' });
  const buttons = [1, 2, 3, 4, 5].map((n) => {
    const onclick = () => {
      if (n === given) return;
      show((given = n));
      answer(n);
    };
    return el('button', { type: 'button', 'aria-label': t('outOf', { n }), onclick }, icon('star'));
  });
  function show(rating) {
    buttons.forEach((star, n) => {
      star.setAttribute('aria-pressed', n + 1 === rating);
      star.classList.toggle('lit', n < rating);
    });
    status.textContent = rating ? t('rated', { n: rating }) : '';
  }
  show(given);
  const ends = el('p', { class: 'ends hint' }, el('span', null, t('low')), el('span', null, t('high')));
  return el(
    'fieldset',
    { class: 'stars' },
    el('legend', null, question),
    el('div', null, buttons),
    ends,
    status,
  );
}

/** Choosing changes nothing but the words, and the focus stays on the list. */
export function languages() {
  const name = (code) => new Intl.DisplayNames([code], { type: 'language' }).of(code);
  const option = (code) =>
    el(
      'option',
      { value: code, lang: code, selected: code === (state.language ?? spoken()) },
      name(code).replace(/^./, (first) => first.toUpperCase()),
    );
  const onchange = ({ target }) => {
    change(() => (state.language = target.value));
    go();
  };
  const options = [...new Set([...SPOKEN, ...museum.languages])].map(option);
  return el(
    'p',
    { class: 'language' },
    el('label', { for: 'language' }, t('language')),
    el('select', { id: 'language', onchange }, options),
  );
}

export const notice = () => [
  el('p', { class: 'prose' }, said(museum, 'notice') || t('notice')),
  el('p', null, t('retention', { days: museum.retention_days })),
];
