// Looking back: the end of a tour, the visitor's history, and what is held on them.
import { known, learn } from './catalogue.js';
import { el, fill, go } from './dom.js';
import { call, offline, otherwise } from './network.js';
import { disown, erase, post, send } from './outbox.js';
import * as parts from './parts.js';
import { change, state } from './state.js';
import { ahead, setOff } from './visit.js';
import { t } from './words.js';

const { actions, button, heading, hint, link, section } = parts;

async function listed(views) {
  const ids = views.map((view) => view.presentation);
  await learn(ids);
  const works = ids.map(known).filter(Boolean);
  return works.length > 0 && parts.rows(works.map((work) => parts.workRow(work)));
}

export async function finish() {
  const favourites = await listed(
    state.views
      .filter((view) => view.rating >= 4)
      .sort((a, b) => b.rating - a.rating)
      .slice(0, 5),
  );
  const answer = (closing) => {
    change(() => (state.closing = closing));
    post('/v1/closing', { answer: closing });
  };
  const longer = () => {
    setOff({ minutes: 15 });
    go('tour');
  };
  return [
    el(
      'div',
      { class: 'hero' },
      el('img', { src: '/visitor/doors.svg', alt: '', width: 56, height: 56 }),
      heading(t(state.outing?.plan && !ahead().length ? 'complete' : 'thanks')),
      el('p', null, t('count', { n: state.views.length })),
    ),
    state.sharing && parts.stars(t('closing'), state.closing, answer),
    favourites && section(t('favourites'), favourites),
    actions(button(t('longer'), longer), link(t('again'), 'start', 'quiet')),
  ];
}

function held() {
  const record = el('pre');
  const details = parts.folded(t('held'), record);
  details.addEventListener('toggle', async () => {
    if (!details.open || !state.ticket) return;
    const { token } = state.ticket;
    await send();
    try {
      fill(record, JSON.stringify(await call('GET', '/v1/visitor', { token }), null, 2));
    } catch (error) {
      if (error.status === 401) go(disown(token));
      else fill(record, otherwise(t('nothingLost'))(error));
    }
  });
  return details;
}

export async function you() {
  const history = await listed([...state.views].reverse());
  const eraseAll = async () => {
    if (!confirm(t('eraseSure'))) return;
    const erased = erase();
    if (!offline) await erased;
    go('erased');
  };
  const code = state.ticket && [
    el('p', { class: 'code', translate: 'no' }, state.ticket.visitor),
    hint(t('code')),
  ];
  return [
    parts.languages(),
    heading(t('you')),
    el(
      'section',
      { class: 'card' },
      el('h2', null, t('data')),
      state.sharing ? code || hint(t('noCode')) : el('p', null, t('local')),
      parts.folded(t('reread'), parts.notice()),
      state.ticket && held(),
      actions(button(t('erase'), eraseAll)),
    ),
    section(t('history'), history || hint(t('noHistory'))),
    state.views.length > 0 && actions(link(t('finish'), 'finish')),
  ];
}
