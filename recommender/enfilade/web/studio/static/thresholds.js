// Move a threshold, see what would change, and only then apply it.

import { el, fill, go } from '/visitor/dom.js';
import { button, call, card, count, field, hint, row, say } from './parts.js';

const COSINE = { min: 0.05, max: 1, step: 0.01 };
const SETTINGS = [
  ['similar_to', 'Similar texts', 'work', 'Two works are linked when their texts are more alike than this. Lower gives more links.', COSINE],
  ['similar_theme', 'Similar themes', 'theme', 'Two themes are linked when their works’ texts are more alike than this.', COSINE],
  ['nearby', 'Nearby places', 'place', 'Each place is linked to this many of the nearest.', { min: 0, max: 12, step: 1 }],
];

const changes = (title, { count: number, examples }) => number > 0 && [
  el('h3', {}, `${count(number, 'link')} ${title}`),
  el('ul', {}, examples.map(([one, other]) => el('li', {}, one, el('small', {}, `and ${other}`)))),
];

function control(present, [setting, title, thing, meaning, range]) {
  const shown = el('output', {}, String(present)), outcome = el('div');
  const slider = el('input', { type: 'range', ...range, oninput: () => { shown.textContent = slider.value; }, onchange: preview });
  slider.value = present;

  async function preview() {
    const asked = { setting, value: Number(slider.value) };
    const { links, alone, added, removed } = await call('preview', asked);
    if (asked.value !== Number(slider.value)) return;
    const apply = async () => { await call('link', [asked]); say(`${title}: now ${asked.value}.`); go(); };
    fill(outcome,
      el('p', {}, `${count(links[0], 'link')} would become ${links[1].toLocaleString('en')}. `,
        `${count(alone[1], thing)} would have none, against ${alone[0].toLocaleString('en')} now. Nothing has changed yet.`),
      row(button(`Apply ${asked.value}`, apply, { class: 'main' })), changes('would be added', added), changes('would go', removed));
  }

  return card(title, hint(meaning), field(`${title}, now ${present}`, slider), shown, outcome);
}

export default ({ settings }) => [
  el('h1', {}, 'Thresholds'),
  el('div', { class: 'halves' }, SETTINGS.map((setting) => control(settings[setting[0]], setting))),
];
