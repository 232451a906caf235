/** People write labels. The keys that results are filed under follow from those. */

/** @type {(label: string, taken: Set<string>) => string} The key joins `taken`. */
export function uniqueKey(label, taken) {
  const letters = label
    .normalize("NFD")
    .replace(/\p{Mark}/gu, "")
    .toLowerCase();
  const stem =
    letters
      .match(/[a-z][a-z0-9]*/g)
      ?.join("_")
      .slice(0, 58) ?? "item";
  let key = stem;
  for (let number = 2; taken.has(key); number += 1) key = `${stem}_${number}`;
  taken.add(key);
  return key;
}
