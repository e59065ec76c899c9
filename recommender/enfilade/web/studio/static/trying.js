// Be a visitor: pick a few works, and compare two methods' suggestions and tours.

import { address, el, fill } from '/visitor/dom.js';
import { button, call, card, field, finder, hint, row, select, tourOf } from './parts.js';

const RATINGS = [[5, 'Loved it'], [4, 'Liked it'], [3, 'Saw it'], [2, 'Disliked it'], [1, 'Hated it']];
const seen = new Map();

export default (museum) => {
  const mode = select([['general', 'Anywhere in the museum'], ['next', 'Next from the last work']], { onchange: () => update() });
  const minutes = el('input', { type: 'number', value: 20, min: 1, max: 720, onchange: () => update() });
  const picked = el('div');

  const columns = [museum.methods[0], museum.methods.find((name, n) => n && name.endsWith('unified-graph')) ?? 'popularity'].map((first, n) => {
    const method = select(museum.methods.map((name) => [name]), { onchange: () => answer() }), result = el('div');
    method.value = first;
    let latest = 0;
    async function answer() {
      const turn = ++latest, views = [...seen].map(([presentation, { rating }]) => ({ presentation, rating }));
      const { items, fallback } = await call('/v1/recommendations', { views, method: method.value, mode: mode.value, explain: true });
      // The default tour has a model of taste of its own, which is what visitors get.
      const planned = { views, minutes: Number(minutes.value), ...(method.value === museum.methods[0] ? {} : { method: method.value }) };
      const tour = await tourOf(planned).catch((refusal) => hint(refusal.message));
      if (turn !== latest) return;
      fill(result, fallback && hint(fallback),
        el('ol', {}, items.map((item) => el('li', {}, el('a', { href: address('explore', item.id) }, item.title), el('small', {}, item.reason)))),
        el('h2', {}, 'Tour'), tour);
    }
    return { answer, node: card(null, field(n ? 'Compared with' : 'Method', method), result) };
  });

  function update() {
    fill(picked, [...seen].map(([id, view]) => {
      const rating = select(RATINGS, { onchange: () => { view.rating = Number(rating.value); update(); } });
      rating.value = view.rating;
      return row(field(view.title, rating), button('Remove', () => { seen.delete(id); update(); }, { 'aria-label': `Remove ${view.title}` }));
    }));
    for (const column of columns) column.answer();
  }

  update();
  return [
    el('h1', {}, 'Be a visitor'),
    el('div', { class: 'split' },
      card(null, hint('Nothing that you try here is stored.'), row(field('Suggest', mode), field('Minutes', minutes)), picked,
        finder('Add a work that you saw', (work) => { seen.set(work.id, { title: work.title, rating: 5 }); update(); })),
      el('div', { class: 'halves' }, columns.map((column) => column.node))),
  ];
};
