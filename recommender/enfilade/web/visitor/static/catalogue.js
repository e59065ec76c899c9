// The public reads. A recent copy saves the request, and any copy stands in when there is no signal.
import { call, NoSignal, offline, otherwise } from './network.js';
import { copyOf, keepCopies, state } from './state.js';

const FRESH_MINUTES = 5;
/** Ids in one address, which keeps it within what proxies accept. */
const BATCH = 25;

export const museum = {};

const usable = (copy) => copy && (offline || Date.now() - copy.time < FRESH_MINUTES * 60000);
const query = (pairs) =>
  new URLSearchParams([...pairs, ...(state.language ? [['language', state.language]] : [])]);

async function read(path, keys = {}) {
  const key = `${path}?${new URLSearchParams(keys)}`;
  const copy = copyOf(key);
  if (usable(copy) && (offline || copy.value.language === state.language)) return copy.value.answer;
  try {
    const answer = await call('GET', `${path}?${query(Object.entries(keys))}`, { seconds: copy ? 4 : 15 });
    keepCopies([[key, { answer, language: state.language }], ...(answer.items ?? []).map(workCopy)]);
    return answer;
  } catch (error) {
    if (copy && error instanceof NoSignal) return copy.value.answer;
    throw error;
  }
}

const workCopy = (work) => [`work ${work.id}`, { answer: work, language: state.language }];

export const readMuseum = async () => Object.assign(museum, await read('/v1/museum'));
export const place = (id) => read('/v1/position', { id });
/** The same, but never from a copy, which may be of a room that has since closed. */
export const placeNow = (id) => call('GET', `/v1/position?${query([['id', id]])}`, { seconds: 8 });
export const floorPlan = (floor) => read('/v1/floors/map', { floor });
export const search = (keys) => read('/v1/presentations', keys);
export const known = (id) => copyOf(`work ${id}`)?.value.answer;

/** Ask about these works, and give the ids of those that are still on offer. */
export async function onOffer(ids) {
  const batches = Array.from({ length: Math.ceil(ids.length / BATCH) }, (_, n) =>
    ids.slice(n * BATCH, (n + 1) * BATCH),
  );
  const ask = (batch) =>
    call('GET', `/v1/presentations?${query(batch.map((id) => ['id', id]))}`, { seconds: 8 });
  const found = (await Promise.all(batches.map(ask))).flatMap((answer) => answer.items);
  keepCopies([
    ...ids.map((id) => [`work ${id}`, { answer: null, language: state.language }]),
    ...found.map(workCopy),
  ]);
  return new Set(found.map((work) => work.id));
}

/** Afterwards `known` gives each of these works, null for one off view, or nothing for lack of signal. */
export async function learn(ids) {
  const stale = (copy) => !usable(copy) || (!offline && copy.value.language !== state.language);
  const wanted = [...new Set(ids)].filter((id) => id && stale(copyOf(`work ${id}`)));
  if (wanted.length) await onOffer(wanted).catch(otherwise());
}
