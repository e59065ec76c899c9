// Search the collection, and see why a work is linked to others.

import { address, el, fill, go, shape } from '/visitor/dom.js';
import { button, card, correct, count, field, finder, hint, query, row, table } from './parts.js';

const KINDS = {
  SIMILAR_TO: ['Similar texts', '#8f2a22'],
  HAS_THEME: ['Themes', '#a8700f'],
  LOCATED_IN: ['Place', '#2c6446'],
  NEARBY: ['Nearby places', '#5b8a72'],
  ABOUT: ['Same exhibit', '#5b4b8a'],
  VIEWED: ['Seen together', '#1f5f8b'],
};
const DRAWN = 8, LINE = 36, WIDTH = 1000;
const hidden = new Set();
const search = finder('Find a work', (work) => go('explore', work.id));

const short = (text, most) => (text.length > most ? `${text.slice(0, most - 1)}…` : text);
const why = (member) => member.note ?? (member.curated ? 'linked by a curator' : member.words?.join(', ') ?? '');

/** The work in the middle, and its neighbours in a column on each side, so that no two names overlap. */
function graph(work) {
  const sides = [[], []];
  for (const { kind, members, total } of work.groups.filter((group) => !hidden.has(group.kind))) {
    const drawn = members.slice(0, DRAWN), more = total - drawn.length;
    if (more > 0) drawn.push({ name: `and ${more.toLocaleString('en')} more` });
    sides[Number(sides[0].length > sides[1].length)].push(...drawn.map((member) => ({ ...member, kind })));
  }
  const height = Math.max(3, ...sides.map((side) => side.length)) * LINE + 10, middle = height / 2;
  const nodes = sides.flatMap((side, right) => side.map((member, n) => {
    const sign = right ? 1 : -1, x = WIDTH / 2 + sign * 170, y = middle + (n - (side.length - 1) / 2) * LINE;
    const stroke = KINDS[member.kind][1], text = { x: x + sign * 12, 'text-anchor': right ? 'start' : 'end' };
    return [
      shape('path', {
        d: `M${WIDTH / 2} ${middle}C${x - sign * 90} ${middle} ${x - sign * 90} ${y} ${x} ${y}`,
        fill: 'none', stroke, opacity: 0.55, 'stroke-width': 1 + 4 * (member.similarity ?? 0), 'stroke-dasharray': !member.id && '3 4',
      }),
      shape(member.work ? 'a' : 'g', { href: member.work && address('explore', member.id) },
        shape('title', {}, member.name),
        shape('circle', { cx: x, cy: y, r: 6, fill: member.work ? stroke : '#fff', stroke, 'stroke-width': 2 }),
        shape('text', { ...text, y: y + (why(member) ? -1 : 4) }, short(member.name, 44)),
        shape('text', { ...text, y: y + 12, class: 'note' }, short(why(member), 54))),
    ];
  }));
  return shape('svg', { class: 'graph', viewBox: `0 0 ${WIDTH} ${height}`, role: 'group', 'aria-label': 'The graph around this work' },
    nodes, shape('circle', { cx: WIDTH / 2, cy: middle, r: 14, fill: '#26221e' }, shape('title', {}, work.title)));
}

function details(work) {
  const drawing = el('div', {}, graph(work));
  const change = (kind, ...others) => async () => { await correct({ kind, targets: [work.id, ...others] }); go(); };
  const toggle = ({ kind, total }) => field(`${KINDS[kind][0]} (${total.toLocaleString('en')})`, el('input', {
    type: 'checkbox', checked: !hidden.has(kind), style: `--colour: ${KINDS[kind][1]}`,
    onchange: () => { hidden.delete(kind) || hidden.add(kind); fill(drawing, graph(work)); },
  }));
  const similar = work.groups[0].members.map((other) => [
    el('a', { href: address('explore', other.id) }, other.name), other.similarity?.toFixed(2), why(other),
    button('Remove link', change('unlink', other.id), { 'aria-label': `Remove link to ${other.name}` }),
  ]);
  return [
    card(work.title,
      hint([work.id, work.place, count(work.visitors, 'visitor'), !work.offered && 'not on offer now'].filter(Boolean).join(' · ')),
      row(work.groups.filter((group) => group.total).map(toggle)), drawing,
      row(button('Feature this work', change('feature')), button('Hide this work', change('hide'))),
      el('details', {}, el('summary', {}, 'All its properties'),
        el('dl', {}, Object.entries(work.properties).map(([name, value]) => [el('dt', {}, name), el('dd', {}, String(value))])))),
    card('Similar texts',
      similar.length ? table(['Work', 'Similarity', 'Shared words', 'Wrong?'], similar) : hint('No other text is similar enough.'),
      el('h3', {}, 'Add a link'), finder('Link it to', (other) => change('link', other.id)())),
  ];
}

export default async (_, id) => [
  el('h1', {}, 'Explore the collection'),
  el('div', { class: 'split' }, card(null, search),
    el('div', {}, id ? details(await query('work', { id })) : card(null, hint('Find a work to see what it is linked to, and why.')))),
];
