// Where visitors go, and how the experiments stand.

import { el } from '/visitor/dom.js';
import { call, card, floorName, hint, query, table } from './parts.js';

async function experiments() {
  const rows = await Promise.all((await call('experiments')).map(async ({ name, status, parties }) =>
    [name, status, String(parties), (await query('experiments/report', { name })).verdict]));
  return card('Experiments', rows.length
    ? table(['Name', 'State', 'Parties', 'Verdict'], rows)
    : hint('None has been run. “enfilade experiment create” starts one.'));
}

export default async () => {
  const { floors, spots } = await call('layout');
  const maps = await Promise.all(floors.map(async (floor) => card(floorName(floor),
    spots.some((spot) => spot.floor === floor.id && spot.x !== null)
      ? el('img', { src: await query('traffic', { floor: floor.id }), alt: `Visitors and flows on ${floorName(floor)}` })
      : hint('No room of this floor has a place yet. Draw it under Building.'))));
  return [
    el('h1', {}, 'Traffic and experiments'), await experiments(),
    hint('A number is the visitors to a room, and a dashed ring is a room with fewer than five. Arrows are the commonest moves between rooms.'),
    el('div', { class: 'halves' }, maps),
  ];
};
