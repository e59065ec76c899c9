// The service worker: it keeps the page's files, so that a reload needs no signal.
// The server puts VERSION and FILES above this line.
const CACHE = `visitor-${VERSION}`;

self.addEventListener('install', (event) => {
  event.waitUntil(
    caches
      .open(CACHE)
      .then((cache) => cache.addAll(FILES))
      .then(() => self.skipWaiting()),
  );
});

self.addEventListener('activate', (event) => {
  const old = (name) => name.startsWith('visitor-') && name !== CACHE;
  const forget = (names) => Promise.all(names.filter(old).map((name) => caches.delete(name)));
  event.waitUntil(
    caches
      .keys()
      .then(forget)
      .then(() => self.clients.claim()),
  );
});

self.addEventListener('fetch', (event) => {
  const { origin, pathname } = new URL(event.request.url);
  if (origin !== location.origin || event.request.method !== 'GET') return;
  if (FILES.includes(pathname)) {
    event.respondWith(
      caches.match(pathname, { cacheName: CACHE }).then((kept) => kept ?? fetch(event.request)),
    );
  } else if (pathname === '/v1/floors/picture') {
    event.respondWith(newest(event.request));
  }
});

async function newest(request) {
  const cache = await caches.open(CACHE);
  const response = await fetch(request).catch(() => null);
  if (!response?.ok) return (await cache.match(request)) ?? Response.error();
  await cache.put(request, response.clone());
  return response;
}
