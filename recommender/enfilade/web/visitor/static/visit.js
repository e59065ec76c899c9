// The visit itself: what was seen, and the questions that it lets us put to the guide.
import { floorPlan, known, learn, museum, onOffer, placeNow, search } from './catalogue.js';
import { call, NoSignal, offline, otherwise } from './network.js';
import { disown, post, randomId, token } from './outbox.js';
import { change, state } from './state.js';

/** A tour that began longer ago than this belongs to another day's visit. */
const LONGEST_HOURS = 12;
/** Stops whose exhibits are fetched ahead, in case the signal goes. */
const AHEAD = 5;

export const viewOf = (id) => state.views.find((view) => view.presentation === id);

export function outing() {
  const started = state.outing?.started;
  return started && Date.now() - started > LONGEST_HOURS * 3600000 ? null : state.outing;
}

/** `wish` is {minutes} or {fixed}. */
export function setOff(wish) {
  change(() => {
    state.at = outing() || !state.outing ? state.at : null;
    state.outing = {
      ...wish,
      started: null,
      planned: 0,
      done: [],
      exclude: [],
      include: [],
      plan: null,
      stale: true,
    };
  });
}

/** The plan's stops that are still ahead, each with its leg. */
export function ahead() {
  const { plan, done, exclude } = outing() ?? {};
  const stops = (plan?.stops ?? []).map((stop, n) => ({ ...stop, leg: plan.legs[n] }));
  return stops.filter(({ id }) => !done.includes(id) && !exclude.includes(id));
}

export function see(work, rating, seconds) {
  const { id: presentation } = work;
  change(() => {
    const stop = ahead().find(({ id }) => id === presentation);
    const earlier = viewOf(presentation);
    if (earlier) earlier.rating = rating ?? earlier.rating;
    else state.views.push({ presentation, rating });
    if (outing()) state.outing.stale = true;
    // Changing an earlier rating says nothing about where the visitor is.
    if (earlier && !stop) return;
    state.at = work.position?.id ?? state.at;
    if (!outing()) return;
    state.outing.planned += stop ? stop.leg.minutes + stop.viewing : 0;
    state.outing.done.push(presentation);
  });
  post('/v1/views', { id: randomId(), presentation, rating, time: new Date().toISOString(), seconds });
}

export function amend(list, id) {
  change(() => {
    for (const name of ['include', 'exclude'])
      state.outing[name] = state.outing[name].filter((other) => other !== id);
    if (list) state.outing[list].push(id);
    state.outing.stale = true;
  });
}

export function arriveAt(position) {
  change(() => {
    if (state.outing) state.outing = outing() && { ...state.outing, stale: true };
    state.at = position;
  });
}

/** The phone's history goes with every question, as some of it may not have reached the museum. */
async function ask(path, keys, seconds) {
  const mine = await token().catch(otherwise());
  const body = () => ({ views: state.views, themes: state.themes, ...keys() });
  try {
    return await call('POST', path, { body: body(), token: mine, seconds });
  } catch (error) {
    if (error.status === 401) disown(mine);
    else if (error.status === 422) await dropWhatIsGone();
    else if (error.status !== 503 || !mine) throw error;
    return call('POST', path, { body: body(), token: error.status === 422 ? mine : undefined, seconds });
  }
}

/** The museum may have changed since the phone learned its ids. */
async function dropWhatIsGone() {
  const { done = [], exclude = [], include = [] } = state.outing ?? {};
  const rated = [...state.views, ...state.answers].map((view) => view.presentation);
  const offered = await onOffer([...new Set([...rated, ...state.skipped, ...done, ...exclude, ...include])]);
  const here = state.at && (await placeNow(state.at).catch(otherwise()));
  change(() => {
    for (const list of ['views', 'answers'])
      state[list] = state[list].filter((view) => offered.has(view.presentation));
    state.skipped = state.skipped.filter((id) => offered.has(id));
    state.themes = state.themes.filter((id) => museum.themes.some((theme) => theme.id === id));
    state.at = here?.id ?? null;
    for (const list of state.outing ? ['done', 'exclude', 'include'] : []) {
      state.outing[list] = state.outing[list].filter((id) => offered.has(id));
    }
  });
}

export const nextQuestion = () =>
  ask('/v1/interview', () => ({ answers: state.answers, skipped: state.skipped }));

export async function suggest(keys) {
  if (offline) throw new NoSignal();
  const { items } = await ask('/v1/recommendations', () => ({ at: state.at, explain: true, ...keys }), 8);
  await learn(items.flatMap((item) => [item.id, sourceOf(item.reasons?.[0])]));
  return items.filter((item) => known(item.id)).map((item) => ({ ...item, cause: item.reasons?.[0] }));
}

const sourceOf = (cause) => (['at', 'chosen-theme'].includes(cause?.kind) ? null : cause?.source);

function tourRequest() {
  const { minutes, fixed, started, planned, done, exclude, include } = state.outing;
  // Someone who lingers gets fewer stops. Someone who hurries still reaches an end.
  const spent = Math.max(planned, started ? (Date.now() - started) / 60000 : 0);
  const wishes = { minutes, fixed, done, exclude, include, spent, answers: state.answers };
  return { ...wishes, start: state.at ?? museum.entrance, step_free: state.stepFree };
}

export async function plan() {
  const { minutes, spent } = tourRequest();
  const over = { stops: [], legs: [], notes: [] };
  const found = spent >= minutes ? over : await ask('/v1/tours', tourRequest, state.outing.plan ? 5 : 30);
  change(() => {
    if (state.outing)
      Object.assign(state.outing, { plan: found, stale: false, started: state.outing.started ?? Date.now() });
  });
  await learn(found.stops.flatMap((stop) => [stop.id, sourceOf(stop.cause)]));
  const exhibits = found.stops.slice(0, AHEAD).map((stop) => exhibitOf(known(stop.id))?.id);
  for (const exhibit of new Set(exhibits)) if (exhibit) search({ exhibit }).catch(otherwise());
  const floors = found.legs.flatMap((leg) =>
    leg.lines.filter((line) => line.points.length).map((line) => line.floor),
  );
  for (const floor of new Set(floors)) floorPlan(floor).catch(otherwise());
}

/** Without a signal the last plan holds. An added work that no longer fits gives way. */
export async function planIfNeeded() {
  if (!state.outing.stale || (offline && state.outing.plan)) return;
  try {
    await plan();
  } catch (error) {
    if (error.status === 422 && state.outing.include.length) {
      amend(null, state.outing.include.at(-1));
      await planIfNeeded();
    } else if (error.status === 422 || !state.outing?.plan) throw error;
  }
}

/** A work that is its own exhibit has none worth showing. */
export const exhibitOf = (work) => (work?.exhibit?.name === work?.id ? null : work?.exhibit);
