// Looking around: a work, an exhibit, a place, suggestions, and finding by label.
import { known, learn, museum, place, search } from './catalogue.js';
import { address, el, fill, go } from './dom.js';
import { NoSignal, otherwise } from './network.js';
import * as parts from './parts.js';
import { state } from './state.js';
import { ahead, amend, arriveAt, exhibitOf, outing, plan, see, suggest, viewOf } from './visit.js';
import { t } from './words.js';

const { actions, button, dotted, eyebrow, heading, hint, link, rows, said, workRow } = parts;
/** A work that is open for longer than this was left open, so the time says nothing. */
const LONGEST_SECONDS = 1800;

export const gone = () => [heading(t('gone')), actions(link(t('tour'), 'tour', 'primary'))];

export async function work(id) {
  await learn([id]);
  if (known(id) === null) return gone();
  const stop = ahead().find((other) => other.id === id);
  const shown = known(id) ?? (stop && { id, title: stop.title });
  if (!shown) throw new NoSignal();

  const opened = Date.now();
  const record = (rating) => {
    const seconds = Math.round((Date.now() - opened) / 1000);
    see(shown, rating, seconds >= 0 && seconds <= LONGEST_SECONDS && !viewOf(id) ? seconds : undefined);
  };
  const seen = () => (viewOf(id) && !ahead().some((other) => other.id === id)) || record();
  const touring = outing() && ahead().length > 0;
  const onward = () => {
    seen();
    go(touring ? 'tour' : 'next');
  };
  const exhibit = exhibitOf(shown);
  const siblings = el('div');
  if (exhibit) {
    presentations(exhibit.id).then((list) => {
      const others = list.filter(([other]) => other.id !== id);
      fill(siblings, others.length > 0 && parts.section(t('alsoHere'), presentationRows(others)));
    }, otherwise());
  }
  return [
    eyebrow(dotted(shown.label && t('label', { n: shown.label }), ...parts.whereabouts(shown.position))),
    parts.picture(shown, 'picture'),
    heading(said(shown, 'title')),
    el(
      'p',
      { class: 'facts' },
      dotted(...(shown.themes ?? []).map((theme) => said(theme, 'name')), parts.mark(shown)),
    ),
    shown.audio &&
      el('audio', {
        src: shown.audio,
        controls: true,
        preload: 'none',
        'aria-label': t('listen'),
        onended: seen,
      }),
    shown.text && el('p', { class: 'prose reading' }, said(shown, 'text')),
    parts.why(stop ?? (parts.opened?.id === id && parts.opened)),
    parts.stars(t('rate'), viewOf(id)?.rating, record),
    actions(
      button(t(touring ? 'onward' : 'whatNext'), onward, 'primary'),
      touring && !outing().fixed && !stop && !viewOf(id) && adding(id),
    ),
    siblings,
  ];
}

function adding(id) {
  const status = el('p', { class: 'hint', role: 'status' });
  const add = () => {
    amend('include', id);
    plan().then(
      () => go('tour'),
      (error) => {
        amend(null, id);
        status.textContent = t(error instanceof NoSignal ? 'nothingLost' : 'noRoom');
      },
    );
  };
  return [button(t('add'), add), status];
}

/** An exhibit's works, each with its suggestion: the recommended first, then those already seen. */
async function presentations(exhibit) {
  const { items } = await search({ exhibit });
  const ranked = items.length > 1 ? await suggest({ exhibit, top: items.length }).catch(otherwise([])) : [];
  const rest = items.filter(({ id }) => !ranked.some((item) => item.id === id));
  rest.sort((a, b) => Boolean(viewOf(a.id)) - Boolean(viewOf(b.id)));
  return [...ranked.map((item) => [known(item.id), item]), ...rest.map((other) => [other])];
}

const presentationRows = (list) => rows(list.map(([one, item]) => workRow(one, { item, where: false })));

export async function exhibit(id) {
  const list = await presentations(id);
  if (!list.length) return gone();
  const [[first]] = list;
  return [
    eyebrow(dotted(...parts.whereabouts(first.position))),
    heading(said(first.exhibit, 'name')),
    parts.section(t('choose'), presentationRows(list)),
  ];
}

/** The rows of a search, with a button for each further page. */
async function paged(keys, toRows) {
  const holder = el('div');
  const found = [];
  async function more() {
    const { items, total } = await search({ ...keys, offset: found.length });
    const before = holder.querySelectorAll('a').length;
    found.push(...items);
    const further = button(t('more', { n: Math.min(total - found.length, items.length) }), () =>
      more().catch(otherwise()),
    );
    fill(
      holder,
      found.length > 0 && rows(toRows(found)),
      items.length > 0 && total > found.length && actions(further),
    );
    holder.querySelectorAll('a')[before]?.focus();
    return total;
  }
  return { total: await more(), holder, found };
}

function byExhibit(works) {
  const groups = new Map();
  for (const one of works) {
    const key = one.exhibit?.id ?? one.id;
    groups.set(key, [...(groups.get(key) ?? []), one]);
  }
  return [...groups].map(([id, group]) =>
    group.length === 1
      ? workRow(group[0], { where: false })
      : parts.row(
          address('exhibit', id),
          said(group[0].exhibit, 'name'),
          [t('presentations', { n: group.length })],
          {
            after: parts.picture(group.find((one) => one.image) ?? {}, 'thumbnail'),
          },
        ),
  );
}

export async function here(id) {
  const [found, { holder }] = await Promise.all([place(id), paged({ position: id }, byExhibit)]);
  const [text, screen] = outing() ? ['resume', 'tour'] : ['fromHere', 'start'];
  const setOff = () => {
    arriveAt(id);
    go(screen);
  };
  return [
    eyebrow(dotted(t('youAreAt'), parts.whereabouts(found)[1])),
    heading(said(found, 'name')),
    holder,
    actions(button(t(text), setOff, 'primary')),
  ];
}

export async function next() {
  const items = await suggest({ mode: 'next', top: 6 });
  return [
    heading(t('nextTitle')),
    state.stepFree && hint(t('nextSteps')),
    items.length ? rows(items.map((item) => workRow(known(item.id), { item }))) : hint(t('nothingLeft')),
  ];
}

export async function find(words) {
  const input = el('input', {
    id: 'words',
    type: 'search',
    value: words,
    maxlength: 200,
    required: true,
    autocomplete: 'off',
  });
  const onsubmit = (event) => {
    event.preventDefault();
    go('find', input.value.trim());
  };
  const list = (keys) => paged(keys, (found) => found.map((one) => workRow(one)));
  let result = words && museum.labels && (await list({ label: words }));
  if (result?.total === 1) return address('work', result.found[0].id).slice(1);
  if (words && !result?.total) result = await list({ words });
  return [
    heading(t('findTitle')),
    el(
      'form',
      { role: 'search', onsubmit },
      el('label', { for: 'words' }, t(museum.labels ? 'byLabel' : 'byTitle')),
      el('div', { class: 'field' }, input, el('button', { class: 'primary' }, t('find'))),
    ),
    words &&
      el(
        'p',
        { class: 'hint', id: 'outcome', tabindex: -1 },
        result.total ? t('found', { n: result.total }) : t('notFound', { words }),
      ),
    words && result.holder,
  ];
}
