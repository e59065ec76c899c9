// Draw the building: a picture of each floor, its scale, the rooms, and the doors, stairs and lifts.

import { el, fill } from '/visitor/dom.js';
import { button, call, card, count, field, floorName, hint, query, row, say, select, table, tourOf } from './parts.js';
import plan from './plan.js';

const TOOLS = { picture: '1. Picture', scale: '2. Scale', place: '3. Place rooms', join: '4. Join rooms' };
const JUNCTION = '\n';
let unlinked = false;

// Nearby places depend on the drawing, and take a moment to work out, so that waits until the curator is done.
const relink = () => { if (unlinked) { unlinked = false; return call('link', []); } };
addEventListener('hashchange', relink);
addEventListener('pagehide', relink);

export default async () => {
  let layout = await call('layout'), floorId = layout.floors[0].id, tool, chosen, marks = [];
  const pictures = new Map(), page = el('div'), tried = el('div');
  const floor = () => layout.floors.find(({ id }) => id === floorId) ?? { id: floorId };
  const spotOf = (id) => layout.spots.find((spot) => spot.positions.includes(id));
  const here = () => layout.spots.filter((spot) => spot.floor === floorId || (spot.floor === '' && spot.x === null));
  const unplaced = () => here().filter((spot) => spot.x === null);
  const whole = (spot) => [spot.name, spot.building, spot.floor !== floorId && floorName({ id: spot.floor })].filter(Boolean).join(', ');

  const metres = el('input', { type: 'number', min: 0.1, step: 'any' }), junction = el('input', { value: 'Corridor', maxlength: 200 });
  const stepFree = el('input', { type: 'checkbox' });
  const kind = select([['door', 'Door or passage'], ['stairs', 'Stairs'], ['lift', 'Lift']], {
    onchange: () => Object.assign(stepFree, { checked: kind.value === 'lift', disabled: kind.value === 'stairs' }),
  });

  async function change(path, body, method) {
    layout = await call(path, body, method);
    unlinked = true;
  }

  function choose(next) {
    const { picture_width: pictured, metres_per_pixel: scaled } = floor();
    tool = next ?? (!unplaced().length && here().length ? 'join' : !pictured ? 'picture' : !scaled ? 'scale' : 'place');
    chosen = tool === 'place' ? unplaced()[0]?.positions[0] : undefined;
    marks = [];
    return draw();
  }

  async function upload({ target: { files: [file] } }) {
    if (!file) return;
    await change(`picture?${new URLSearchParams({ floor: floorId })}`, file, 'PUT');
    pictures.delete(floorId);
    await choose('scale');
  }

  async function setScale() {
    const pixels = Math.hypot(marks[0].x - marks[1].x, marks[0].y - marks[1].y) / (floor().metres_per_pixel ?? 1);
    if (!(metres.value > 0 && pixels > 0)) return say('Click two different points, and say how many metres apart they are.', true);
    await change('layout', { type: 'scale', floor: floorId, metres_per_pixel: metres.value / pixels });
    await choose('place');
  }

  async function onpoint({ x, y }) {
    if (tool === 'scale') marks = [...marks.slice(0, marks.length % 2), { x, y }];
    if (tool !== 'place' || !chosen) return draw();
    if (floor().picture_width && !floor().metres_per_pixel) return say('Set the scale first.', true);
    const what = chosen === JUNCTION ? { name: junction.value } : { positions: spotOf(chosen).positions };
    await change('layout', { type: 'place', floor: floorId, x, y, ...what });
    await choose('place');
  }

  async function pick(spot) {
    const start = tool === 'join' && spotOf(chosen);
    chosen = start ? undefined : spot.positions[0];
    if (start && start !== spot) {
      if (start.floor !== spot.floor && kind.value === 'door') say('Two floors are joined by stairs or a lift. Choose which, and try again.', true);
      else await change('layout', { type: 'join', start: start.positions, end: spot.positions, kind: kind.value, step_free: stepFree.checked });
    }
    await draw();
  }

  async function rubOut(...each) {
    for (const positions of each) await change('layout', { type: 'rub-out', positions });
    await choose(tool);
  }

  const rooms = (spots) => el('ul', { class: 'choices' }, spots.map((spot) => el('li', {}, button(
    [spot.name, el('small', {}, [spot.building, count(spot.works, 'work'), spot.x === null && 'not placed'].filter(Boolean).join(' · '))],
    () => pick(spot), { 'aria-pressed': String(spot.positions[0] === chosen) }))));

  const panels = {
    picture: () => [hint('Upload a plan of this floor: PNG, JPEG or WebP, up to 10 MB. Visitors will see it under their tour.'),
      field('Picture of the floor', el('input', { type: 'file', accept: 'image/png,image/jpeg,image/webp', onchange: upload }))],
    scale: () => [hint('Click both ends of something whose length you know, such as a scale bar or a wall.'),
      row(field('Metres between them', metres), button('Set the scale', setScale, { class: 'main', disabled: marks.length < 2 }))],
    place: () => [hint('Choose a room, then click its middle on the plan. Its works go with it.'),
      rooms([...unplaced(), ...here().filter((spot) => spot.drawn)]),
      spotOf(chosen)?.drawn && row(button('Take it off the plan', () => rubOut(...spotOf(chosen).positions.map((id) => [id])))),
      hint('A walk goes straight from point to point. Add points for the entrance, and for corridors that turn.'),
      row(field('Name', junction), button('Add a point', () => { chosen = JUNCTION; draw(); }, { 'aria-pressed': String(chosen === JUNCTION) }))],
    join: () => [hint(chosen ? `From ${whole(spotOf(chosen))}: now choose the other end, on any floor.` : 'Click two rooms to join them. Solid green ways are step-free.'),
      row(field('Joined by', kind), field('Step-free', stepFree)), rooms(here().filter((spot) => spot.x !== null))],
  };

  function remaining() {
    const lacking = (title, spots) => el('details', { open: spots.length > 0 && spots.length < 9 },
      el('summary', {}, `${title}: ${spots.length}`), el('ul', {}, spots.map((spot) => el('li', {}, whole(spot)))));
    const shown = layout.spots.filter((spot) => spot.works);
    return card('Still to do', lacking('Rooms not yet placed', shown.filter((spot) => spot.x === null)),
      lacking('Rooms that cannot be reached', shown.filter((spot) => !spot.reached)),
      hint('Once any two rooms are joined, tours keep to the ways that are drawn.'),
      row(button('Try a tour', async () => { await relink(); fill(tried, await tourOf({ stops: 8 })); })), tried);
  }

  function drawnWays() {
    const ways = layout.walkways.filter((way) => way.drawn && [way.from, way.to].some((id) => spotOf(id).floor === floorId));
    return ways.length > 0 && card('Ways on this floor', table(['Between', 'By', 'Remove'], ways.map((way) => {
      const between = [way.from, way.to].map((id) => whole(spotOf(id))).join(' and ');
      return [between, `${way.kind}${way.step_free ? ', step-free' : ''}`,
        button('Remove', () => rubOut([way.from, way.to]), { 'aria-label': `Remove the way between ${between}` })];
    })));
  }

  function turnTo(id) {
    floorId = id;
    return tool === 'join' && chosen ? draw() : choose();
  }

  async function draw() {
    if (floor().picture_width && !pictures.has(floorId)) pictures.set(floorId, await query('picture', { floor: floorId }));
    const onspot = (spot) => (tool === 'join' || (tool === 'place' && !chosen && spot.drawn)) && pick(spot);
    const floors = layout.floors.some(({ id }) => id === floorId) ? layout.floors : [...layout.floors, floor()];
    fill(page,
      row(floors.map((one) => button(floorName(one), () => turnTo(one.id), { 'aria-pressed': String(one.id === floorId) })),
        layout.spots.some((spot) => spot.floor === '') && button('Add a floor', () => turnTo(prompt('The floor’s name or number')?.trim() || floorId))),
      el('div', { class: 'split' },
        card(null, row(Object.entries(TOOLS).map(([name, text]) => button(text, () => choose(name), { 'aria-pressed': String(name === tool) }))), panels[tool]()),
        el('div', {},
          card(null, plan({ layout, floor: floor(), picture: pictures.get(floorId), chosen, marks, onpoint, onspot }) ?? hint('This floor has no picture yet.')),
          el('div', { class: 'halves' }, remaining(), drawnWays()))));
  }

  await choose();
  return [el('h1', {}, 'Draw the building'), page];
};
