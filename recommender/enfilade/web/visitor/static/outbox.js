// Whatever the museum is to store waits here until it is acknowledged. Sending it twice is harmless.
import { call, offline, otherwise, Refused } from './network.js';
import { change, forget, reread, state } from './state.js';

const RETRY_SECONDS = 8;

export const randomId = () =>
  [...crypto.getRandomValues(new Uint32Array(4))].map((n) => n.toString(36)).join('-');

export function post(path, body) {
  change(() => state.sharing && state.outbox.push({ key: randomId(), path, body }));
  send();
}

let arriving;

/** The visitor's token, made on first need. A visitor who declined has none. */
export async function token() {
  if (reread().sharing && !state.ticket) {
    arriving ??= (navigator.locks?.request('enfilade-arrival', arrive) ?? arrive()).finally(
      () => (arriving = null),
    );
    await arriving;
  }
  return state.sharing ? state.ticket?.token : undefined;
}

async function arrive() {
  if (reread().ticket) return;
  const ticket = await call('POST', '/v1/visitors', { body: { party: state.party } });
  change(() => {
    if (state.sharing && !state.ticket) state.ticket = ticket;
    else state.erasing.push(ticket.token);
  });
}

/** The museum has erased this visitor, so nothing more is sent until they agree again. */
export function disown(erased) {
  change(() => {
    if (state.ticket?.token === erased) Object.assign(state, { sharing: false, ticket: null, outbox: [] });
  });
}

/** Resolves to whether the museum has confirmed it. If not, it is tried until it has. */
export async function erase() {
  const { ticket, erasing } = reread();
  forget({ erasing: ticket ? [...erasing, ticket.token] : erasing });
  await send();
  return !state.erasing.length;
}

/** The server takes a wrong staff token for none, so the trial is checked before it begins. */
export async function beginTrial(staffToken, party) {
  const ticket = await call('POST', '/v1/visitors', { token: staffToken, body: { party } });
  const { staff } = await call('GET', '/v1/visitor', { token: ticket.token });
  if (staff) forget({ sharing: true, ticket, staff, at: state.at });
  else await call('DELETE', '/v1/visitor', { token: ticket.token });
  return Boolean(staff);
}

let sending = Promise.resolve();

export function send() {
  sending = sending.then(sendAll, sendAll).catch(otherwise());
  return sending;
}

async function sendAll() {
  for (const erased of reread().erasing) {
    await call('DELETE', '/v1/visitor', { token: erased }).catch((error) => {
      if (error.status !== 401) throw error;
    });
    change(() => (state.erasing = state.erasing.filter((other) => other !== erased)));
  }
  for (let mine; (mine = await token()) && state.outbox.length;) {
    const { key, path, body } = state.outbox[0];
    await call('POST', path, { body, token: mine }).catch((error) => {
      if (!(error instanceof Refused)) throw error;
      if (error.status === 401) disown(mine);
    });
    change(() => (state.outbox = state.outbox.filter((item) => item.key !== key)));
  }
}

async function retry() {
  if (offline) await call('GET', '/healthz', { seconds: 5 }).catch(otherwise());
  if (!offline) await send();
}

async function keepTrying() {
  await retry().finally(() => setTimeout(keepTrying, RETRY_SECONDS * 1000));
}

addEventListener('online', retry);
keepTrying();
