// The tour: the next stop, the way to it, and what follows.
import { known, learn, museum } from './catalogue.js';
import { el, go } from './dom.js';
import { routeMap } from './map.js';
import * as parts from './parts.js';
import { state } from './state.js';
import { ahead, amend, outing, planIfNeeded } from './visit.js';
import { spoken, t } from './words.js';

const { actions, button, heading, link } = parts;
/** Later stops that are listed without being asked for. */
const LISTED = 5;

export async function tour() {
  if (!outing()) return 'start';
  try {
    await planIfNeeded();
  } catch (error) {
    if (error.status !== 422) throw error;
    return impossible();
  }
  await learn(ahead().map((stop) => stop.id));
  const stops = ahead().filter((stop) => known(stop.id) !== null);
  if (!stops.length)
    return state.outing.done.length || state.outing.exclude.length || state.outing.planned
      ? 'finish'
      : impossible();

  const { done, plan, stale } = state.outing;
  const minutes = stops.reduce((sum, stop) => sum + stop.leg.minutes + stop.viewing, 0);
  // An old plan's leg is no guide to someone who is not where it starts.
  if (stale && stops[0].leg.path[0] !== state.at) stops[0].leg = null;
  const [next, ...later] = stops;
  const [number, total] = [done.length + 1, done.length + stops.length];
  const work = known(next.id) ?? next;
  const listed = later.map((stop, n) =>
    parts.workRow(known(stop.id) ?? stop, { item: stop, number: number + n + 1 }),
  );
  const arrive = () => {
    parts.open(next);
    go('work', next.id);
  };
  return [
    parts.eyebrow(parts.dotted(t('stop', { n: number, of: total }), t('left', { n: Math.ceil(minutes) }))),
    el('progress', { max: total, value: number, 'aria-hidden': 'true' }),
    heading(parts.said(work, 'title')),
    el('p', { class: 'directions' }, directions(next, work)),
    await routeMap(stops, number),
    el(
      'p',
      { class: 'facts' },
      parts.dotted(
        work.label && t('label', { n: work.label }),
        ...parts.whereabouts(work.position),
        state.stepFree && plan.step_free && t('stepFree'),
        parts.mark(work),
      ),
    ),
    parts.why(next),
    el(
      'div',
      { class: 'actions pair' },
      button(t('here'), arrive, 'primary'),
      button(t('skip'), () => go(amend('exclude', next.id))),
    ),
    listed.length > 0 &&
      parts.section(
        t('then'),
        parts.rows(listed.slice(0, LISTED)),
        listed.length > LISTED &&
          parts.folded(t('more', { n: listed.length - LISTED }), parts.rows(listed.slice(LISTED))),
      ),
    plan.notes.length > 0 &&
      parts.folded(
        t('about'),
        plan.notes.map((note) => el('p', { lang: 'en' }, note)),
      ),
    actions(link(t('replan'), 'start'), link(t('finish'), 'finish', 'quiet')),
  ];
}

const impossible = () => [
  heading(t('noTour')),
  el('p', null, t(state.stepFree ? 'noStepFree' : 'noTourWhy')),
  actions(link(t('replan'), 'start', 'primary'), link(t('finish'), 'finish', 'quiet')),
];

function directions({ leg, room }, work) {
  const place = work.position?.room ?? work.position?.name ?? room;
  if (!place) return '';
  if (!leg || (!leg.metres && leg.path[0] !== (state.at ?? museum.entrance))) return t('goTo', { place });
  const far = leg.metres >= 2 ? t('metres', { n: Math.round(leg.metres) }) : '';
  if (spoken() === 'en') return `${leg.directions} ${far}`;
  const climbs = leg.by.map((means, n) => t(means, { floor: parts.floorName(leg.lines[n + 1].floor) }));
  return [
    ...climbs,
    t(climbs.length || (leg.metres >= 2 && leg.path.length > 1) ? 'goTo' : 'stay', { place }),
    far,
  ].join(' ');
}
