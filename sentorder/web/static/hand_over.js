// One page gives another a passage through the tab's storage, since users' text never goes in a URL.

export function handOver(page, passage) {
  if (passage) sessionStorage.setItem(`sentorder.${page}`, JSON.stringify(passage));
  location.assign(`/${page}`);
}

export function takeHandOver(page) {
  const passage = JSON.parse(sessionStorage.getItem(`sentorder.${page}`));
  sessionStorage.removeItem(`sentorder.${page}`);
  return passage;
}
