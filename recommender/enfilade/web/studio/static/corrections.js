// Make, list and undo corrections.

import { el, fill, go } from '/visitor/dom.js';
import { button, call, card, correct, field, finder, hint, row, select, table } from './parts.js';

const KINDS = {
  feature: 'Feature a work',
  hide: 'Hide a work',
  link: 'Link two works',
  unlink: 'Forbid a link',
  close: 'Close a place',
  'close-walkway': 'Close a walkway',
  tour: 'Publish a tour',
};

const day = (time) => time?.replace(/T00:00:00(Z|\+00:00)$/, '').slice(0, 16).replace('T', ' ');

function form(museum) {
  const kind = select(Object.entries(KINDS), { onchange: () => arrange() }), fields = el('div');
  const [name, note] = [200, 2000].map((maxlength) => el('input', { maxlength }));
  const [from, until] = [0, 1].map(() => el('input', { type: 'date' }));
  const places = [0, 1].map(() => select(Object.entries(museum.positions).map(([id, text]) => [id, id.includes(text) ? id : `${text} (${id})`])));
  const chosen = el('ol');
  let works = [];

  const placesWanted = () => ({ close: 1, 'close-walkway': 2 })[kind.value] ?? 0;
  const dated = () => !kind.value.endsWith('link');
  const list = () => fill(chosen, works.map((work) => el('li', {}, work.title, ' ',
    button('Remove', () => { works = works.filter((other) => other !== work); list(); }, { 'aria-label': `Remove ${work.title}` }))));
  const arrange = () => fill(fields,
    kind.value === 'tour' && row(field('Name of the tour', name)),
    placesWanted()
      ? places.slice(0, placesWanted()).map((place, n) => row(field(n ? 'To' : 'Place', place)))
      : [chosen, finder(kind.value === 'tour' ? 'Add works, in order' : 'Choose', (work) => { works.push(work); list(); })],
    dated() && row(field('From (optional)', from), field('Until (optional)', until)));

  async function save() {
    const targets = placesWanted() ? places.slice(0, placesWanted()).map((place) => place.value) : works.map((work) => work.id);
    const period = dated() ? { from: from.value, until: until.value } : {};
    await correct({ kind: kind.value, targets, note: note.value, name: kind.value === 'tour' ? name.value : null, ...period });
    go();
  }

  arrange();
  return card('New correction', row(field('What', kind)), fields, row(field('Note', note), button('Save', save, { class: 'main' })));
}

export default async (museum) => {
  const rows = (await call('corrections')).map((made) => [
    String(made.number),
    [KINDS[made.kind], made.name && ` “${made.name}”`, el('small', {}, (made.titles ?? made.targets).join(' · '))],
    [made.state, el('small', {}, [made.from && `from ${day(made.from)}`, made.until && `until ${day(made.until)}`].filter(Boolean).join(' '))],
    [made.author, el('small', {}, day(made.time))],
    made.note,
    !made.undone && button('Undo', async () => { await call('undo', { number: made.number }); go(); }, { 'aria-label': `Undo ${made.number}` }),
  ]);
  return [
    el('h1', {}, 'Corrections'),
    el('div', { class: 'split' }, form(museum),
      card('So far', hint('Corrections reach visitors within seconds, and survive every reload of the catalogue.'),
        rows.length ? table(['No.', 'What', 'State', 'By', 'Note', 'Undo'], rows) : el('p', {}, 'There are none yet.'))),
  ];
};
