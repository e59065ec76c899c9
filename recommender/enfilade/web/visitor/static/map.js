// The route, drawn on the phone over a floor's plan, so that it moves on without a signal.
import { floorPlan, museum } from './catalogue.js';
import { el, fill, shape } from './dom.js';
import { otherwise } from './network.js';
import { floorName } from './parts.js';
import { t } from './words.js';

/** Stops that get a number. Later ones are dots. */
const NUMBERED = 6;
const ASPECT = 3 / 2;
/** Metres across a close view, unless the walk needs more or the floor is small. */
const CLOSE = 26;

const linesOn = (stop, floor) =>
  (stop.leg?.lines ?? []).filter((line) => line.floor === floor).map((line) => line.points);

/** The map of the stops ahead, of which the first has the number `first`. A museum with no plan has none. */
export async function routeMap(stops, first) {
  const drawn = stops.flatMap((stop) => [
    ...(stop.leg?.lines ?? []),
    { floor: stop.floor ?? '', points: stop.point ? [stop.point] : [] },
  ]);
  const floors = [...new Set(drawn.filter((line) => line.points.length).map((line) => line.floor))];
  const [present] = floors;
  const level = (floor) => museum.floors.findIndex(({ id }) => id === floor);
  floors.sort((a, b) => level(a) - level(b));
  const plans = await Promise.all(floors.map((floor) => floorPlan(floor).catch(otherwise())));
  let [shown, whole] = [floors.indexOf(present), false];
  if (!plans[shown]) return null;

  const frame = el('div', { class: 'frame' });
  const toggle = (text, act) => el('button', { type: 'button', onclick: () => draw(act()) }, text);
  const tabs = floors.map(
    (floor, n) => floors.length > 1 && plans[n] && toggle(floorName(floor), () => (shown = n)),
  );
  const zoom = toggle(t('whole'), () => (whole = !whole));
  function draw() {
    tabs.forEach((tab, n) => tab && tab.setAttribute('aria-pressed', n === shown));
    zoom.setAttribute('aria-pressed', whole);
    fill(frame, drawing(plans[shown], floors[shown], stops, first, whole));
  }
  draw();
  return el('div', { class: 'map' }, frame, el('div', { class: 'tabs' }, tabs, zoom));
}

function drawing(plan, floor, stops, first, whole) {
  const svg = document.importNode(
    new DOMParser().parseFromString(plan, 'image/svg+xml').documentElement,
    true,
  );
  for (const words of svg.querySelectorAll('title, desc')) words.remove();
  svg.setAttribute('aria-label', t('map'));
  svg.classList.toggle('pictured', Boolean(svg.querySelector('image')));

  const here = stops
    .map((stop, n) => ({ ...stop, n }))
    .filter((stop) => stop.point && (stop.floor ?? '') === floor);
  const walk = linesOn(stops[0], floor);
  const near = [...walk.flat(), ...here.filter(({ n }) => n === 0).map((stop) => stop.point)];
  const all = svg.getAttribute('viewBox').split(' ').map(Number);
  const box = whole || !near.length ? all : around(near, all);
  svg.setAttribute('viewBox', box.join(' '));
  svg.style.aspectRatio = box === all ? Math.max(all[2] / all[3], 0.8) : ASPECT;

  for (const name of svg.querySelectorAll('.rooms text')) {
    name.setAttribute(
      'transform',
      `${name.getAttribute('transform')} scale(${Math.min(1, (1.5 * box[2]) / all[2])})`,
    );
  }

  const unit = box[2] / 32;
  const count = box === all ? stops.length : NUMBERED;
  const path = (lines, kind, width) =>
    shape('path', {
      class: kind,
      'stroke-width': unit * width,
      d: lines
        .filter((line) => line.length)
        .map((line) => `M${line.join('L')}`)
        .join(''),
    });
  const marker = ([x, y], kind, ...inner) =>
    shape('g', { class: kind, transform: `translate(${x} ${y}) scale(${unit / 12})` }, inner);
  const disc = (point, kind, r, text) =>
    marker(point, kind, shape('circle', { r }), shape('text', { y: 4.3 }, text));

  // A number that would cover an earlier one becomes a dot.
  const taken = [];
  const marks = here
    .filter(({ n }) => n < count)
    .map(({ point, n }) => {
      const free =
        n < NUMBERED && taken.every(([x, y]) => Math.hypot(x - point[0], y - point[1]) > 1.9 * unit);
      if (!free) return disc(point, 'later', 3.5);
      taken.push(point);
      return disc(point, n ? 'later' : 'coming', n ? 10.5 : 13.5, String(first + n));
    });
  const origin = stops[0].leg?.lines[0].floor === floor && walk[0].length > 1 && walk[0][0];
  const later = stops.slice(1, count).flatMap((stop) => linesOn(stop, floor));
  const you =
    origin &&
    marker(
      origin,
      'origin',
      shape('circle', { r: 6 }),
      shape('text', { y: walk[0].at(-1)[1] > origin[1] + unit ? -12 : 21 }, t('youMark')),
    );
  const rooms = svg.querySelector('.rooms') ?? '';
  svg.append(
    path(later, 'onward', 0.12),
    rooms,
    path(walk, 'walk', 0.3),
    ...marks.slice(1).reverse(),
    you || '',
    marks[0] ?? '',
  );
  return svg;
}

/** A view of these points, close enough to follow and wide enough to find one's bearings. */
function around(points, [left, top, across, down]) {
  const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
  const span = (values) => Math.max(...values) - Math.min(...values);
  const width = Math.max(
    span(xs) * 1.3,
    span(ys) * 1.4 * ASPECT,
    Math.min(across * 0.6, Math.max(CLOSE, across / 3)),
  );
  const from = (values, size, start, room) => {
    const centred = Math.min(...values) + (span(values) - size) / 2;
    return size > room ? start + (room - size) / 2 : Math.min(Math.max(centred, start), start + room - size);
  };
  return [from(xs, width, left, across), from(ys, width / ASPECT, top, down), width, width / ASPECT];
}
