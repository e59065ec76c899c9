// The screens before a tour: the notice, the visitor's wishes, and the interview.
import { known, learn, museum } from './catalogue.js';
import { el, go } from './dom.js';
import { otherwise } from './network.js';
import { send } from './outbox.js';
import * as parts from './parts.js';
import { change, keepCopies, state } from './state.js';
import { nextQuestion, outing, setOff } from './visit.js';
import { t } from './words.js';

const { actions, button, heading, hint, said } = parts;
const MINUTES = [15, 30, 45, 60, 90, 120];

export function welcome(screen) {
  const party = el('input', {
    id: 'party',
    maxlength: 60,
    autocomplete: 'off',
    autocapitalize: 'none',
    'aria-describedby': 'party-hint',
  });
  const answer = (sharing) => () => {
    const code = (sharing && party.value.trim().toLowerCase()) || null;
    change(() => Object.assign(state, { sharing, party: code }));
    keepCopies();
    send();
    go(screen === 'erased' ? 'start' : null);
  };
  return [
    screen === 'erased' && !state.erasing.length && el('p', { class: 'note' }, t('erased')),
    parts.languages(),
    el(
      'div',
      { class: 'hero' },
      el('img', { src: '/visitor/doors.svg', alt: '', width: 56, height: 56 }),
      heading(t('welcome')),
      el('p', null, t('promise')),
    ),
    el(
      'section',
      { class: 'card' },
      el('h2', null, t('before')),
      parts.notice(),
      parts.folded(
        t('together'),
        el('label', { for: 'party' }, t('party')),
        party,
        el('p', { class: 'hint', id: 'party-hint' }, t('partyHint')),
      ),
      actions(button(t('agree'), answer(true)), button(t('decline'), answer(false))),
    ),
  ];
}

const choice = (type, name, value, checked, text) =>
  el('label', { class: 'choice' }, el('input', { type, name, value, checked }), el('span', null, text));

const choices = (legend, kind, list) =>
  el('fieldset', null, el('legend', null, legend), el('div', { class: kind }, list));

export function start() {
  const begin = (screen, fixed) => (event) => {
    event.preventDefault();
    const chosen = new FormData(form);
    change(() => Object.assign(state, { stepFree: chosen.has('stepFree'), themes: chosen.getAll('theme') }));
    setOff(fixed ? { fixed } : { minutes: Number(chosen.get('minutes')) });
    go(screen);
  };
  const minutes = MINUTES.includes(outing()?.minutes) ? outing().minutes : 45;
  const themes = museum.themes.map((theme) =>
    choice('checkbox', 'theme', theme.id, state.themes.includes(theme.id), said(theme, 'name')),
  );
  const tours = Object.entries(museum.fixed_tours).map(([name, n]) =>
    parts.row('#tour', said({ name }, 'name'), [t(n === 1 ? 'oneStop' : 'stops', { n })], {
      onclick: begin('tour', name),
    }),
  );
  const form = el(
    'form',
    { onsubmit: begin('questions') },
    choices(
      t('howLong'),
      'times',
      MINUTES.map((n) => choice('radio', 'minutes', n, n === minutes, parts.duration(n))),
    ),
    museum.step_free
      ? el(
          'label',
          { class: 'switch' },
          el('input', { type: 'checkbox', name: 'stepFree', checked: state.stepFree }),
          el('span', null, t('stepFree'), el('small', null, t('stepFreeHint'))),
        )
      : hint(t('stepFreeUnknown')),
    themes.length > 1 && choices(t('interests'), 'chips', themes),
    actions(el('button', { class: 'primary' }, t('askMe')), button(t('skipQuestions'), begin('tour'))),
  );
  return [
    parts.languages(),
    heading(t('plan')),
    form,
    tours.length > 0 && parts.section(t('fixed'), parts.rows(tours)),
  ];
}

export async function questions() {
  const { done, question, asked } = await nextQuestion().catch(otherwise({ done: true }));
  if (done) return 'tour';
  await learn([question.id]);
  const work = known(question.id) ?? question;
  const reply = (list, entry) => {
    change(() => state[list].push(entry));
    go();
  };
  return [
    parts.eyebrow(t('question', { n: asked + 1 })),
    parts.picture(work, 'picture'),
    heading(said(work, 'title')),
    hint(parts.dotted(...(work.themes ?? []).map((theme) => said(theme, 'name')))),
    work.text && el('p', { class: 'prose excerpt' }, said(work, 'text')),
    parts.stars(t('appeal'), null, (rating) => reply('answers', { presentation: work.id, rating })),
    actions(
      button(t('notSure'), () => reply('skipped', work.id)),
      parts.link(t('skipQuestions'), 'tour', 'quiet'),
    ),
  ];
}
