// Runs before Browser starts. A curator's own favourites, and their changes to the style, are kept.
{
  const stored = (key) => JSON.parse(localStorage.getItem(`neo4j.${key}`));
  const store = (key, value) => localStorage.setItem(`neo4j.${key}`, JSON.stringify(value));
  const theirs = (key) => (stored(key) ?? []).filter(({ id }) => !id?.startsWith("Enfilade: "));
  const folders = Object.entries(enfilade.favourites);

  store("folders", [...folders.map(([name]) => ({ id: name, name })), ...theirs("folders")]);
  store("documents", [
    ...folders.flatMap(([folder, scripts]) =>
      Object.entries(scripts).map(([name, content]) => ({ id: `${folder}/${name}`, folder, content })),
    ),
    ...theirs("documents"),
  ]);
  if (!stored("grass") || JSON.stringify(stored("enfilade")) !== JSON.stringify(enfilade.style)) {
    store("grass", { ...stored("grass"), ...enfilade.style });
    store("enfilade", enfilade.style);
  }
  // Draw only the relationships that a query returns, and start with no advertisement.
  store("settings", { autoComplete: false, initCmd: ":server status", ...stored("settings") });
}
