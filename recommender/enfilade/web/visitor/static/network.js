// One way to call the server, which tells a refusal from a lack of signal.

/** No answer, or one that only says to try later. */
export class NoSignal extends Error {
  constructor(status) {
    super();
    this.status = status;
  }
}

export class Refused extends Error {
  constructor(status, detail) {
    super(detail);
    this.status = status;
  }
}

export let offline = false;

function note(lost) {
  if (lost === offline) return;
  offline = lost;
  dispatchEvent(new Event('changed'));
}

export async function call(method, path, { body, token, seconds = 15 } = {}) {
  const stop = new AbortController();
  const timer = setTimeout(() => stop.abort(), seconds * 1000);
  const headers = { 'Content-Type': 'application/json', ...(token && { Authorization: `Bearer ${token}` }) };
  let response, answer;
  try {
    response = await fetch(path, { method, headers, body: JSON.stringify(body), signal: stop.signal });
    // A Wi-Fi portal's page is not JSON, so it never passes for an acknowledgement or a refusal.
    const drawing = response.headers.get('Content-Type')?.startsWith('image/svg');
    answer = response.status === 204 ? null : await (drawing ? response.text() : response.json());
  } catch {
    note(true);
    throw new NoSignal();
  } finally {
    clearTimeout(timer);
  }
  note(false);
  if (response.status === 429 || response.status >= 500) throw new NoSignal(response.status);
  if (!response.ok) throw new Refused(response.status, answer?.detail);
  return answer;
}

/** For `catch`: carry on with this value where the server gave no answer. */
export const otherwise = (value) => (error) => {
  if (error instanceof NoSignal || error instanceof Refused) return value;
  throw error;
};
