// One floor of the drawing, in metres, or in the picture's pixels until it has a scale.

import { shape } from '/visitor/dom.js';

function frame(floor, points) {
  const scale = floor.metres_per_pixel ?? 1;
  const all = [...points, ...(floor.picture_width ? [[0, 0], [floor.picture_width * scale, floor.picture_height * scale]] : [])];
  const [xs, ys] = [0, 1].map((axis) => all.map((point) => point[axis]));
  const [left, top] = [xs, ys].map((values) => Math.min(...values));
  const [width, height] = [Math.max(...xs) - left, Math.max(...ys) - top], margin = Math.max(width, height, 10) / 16;
  return [left - margin, top - margin, width + 2 * margin, height + 2 * margin];
}

export default function plan({ layout, floor, picture, chosen, marks, onpoint, onspot }) {
  const spots = layout.spots.filter((spot) => spot.floor === floor.id && spot.x !== null);
  const walls = layout.walls.filter((wall) => wall.floor === floor.id).map(({ xs, ys }) => xs.map((x, n) => [x, ys[n]]));
  if (!picture && !spots.length && !walls.length) return null;
  const box = frame(floor, [...spots.map(({ x, y }) => [x, y]), ...walls.flat()]);
  const unit = Math.max(box[2], box[3] * 1.4) / (spots.length > 40 ? 130 : spots.length > 16 ? 95 : 75), scale = floor.metres_per_pixel ?? 1;
  const at = new Map(spots.flatMap((spot) => spot.positions.map((id) => [id, spot])));

  const ways = layout.walkways.map((way) => {
    const [a, b] = [at.get(way.from), at.get(way.to)], stroke = way.step_free ? '#2c6446' : '#a8700f';
    if (a && b) return shape('line', { x1: a.x, y1: a.y, x2: b.x, y2: b.y, stroke, 'stroke-width': 3, 'stroke-dasharray': !way.step_free && '7 5' });
    const end = a ?? b;
    return end && shape('text', { x: end.x, y: end.y - 1.3 * unit, 'font-size': unit, fill: stroke }, `↕ ${way.kind ?? ''}`);
  });
  const rooms = spots.map((spot) => [
    shape('circle', {
      cx: spot.x, cy: spot.y, r: unit * (spot.works ? 0.75 : 0.5),
      fill: spot.positions[0] === chosen ? '#8f2a22' : spot.reached ? '#26221e' : '#8a8175',
      onclick: (event) => { if (onspot(spot)) event.stopPropagation(); },
    }, shape('title', {}, spot.name)),
    (spots.length <= 40 || spot.positions[0] === chosen) && shape('text', { x: spot.x, y: spot.y + 2 * unit, 'font-size': unit }, spot.name),
  ]);
  const svg = shape('svg', {
    class: 'plan', viewBox: box.join(' '), role: 'img', 'aria-label': 'The floor’s plan',
    onclick: (event) => onpoint(new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse())),
  },
  picture && shape('image', { href: picture, width: floor.picture_width * scale, height: floor.picture_height * scale }),
  walls.map((points) => shape('polyline', { points: points.join(' '), fill: 'none', stroke: '#26221e', 'stroke-width': 1.5 })),
  ways, rooms, marks.map(({ x, y }) => shape('circle', { cx: x, cy: y, r: unit * 0.45, fill: '#1f5f8b' })));
  return svg;
}
