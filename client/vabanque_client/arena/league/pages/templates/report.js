// The report works without this script. It adds the search, and opens folded parts for printing.

const search = document.querySelector("#find input");
const index = document.querySelector("#find details");
const names = [...index.querySelectorAll("li")];
const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

search.form.hidden = false;
search.addEventListener("input", () => {
  const words = plain(search.value).split(/[\s,]+/);
  for (const name of names) {
    const text = plain(name.querySelector("a").textContent);
    name.hidden = !words.every((word) => text.includes(word));
  }
  const found = names.filter((name) => !name.hidden).length;
  const isSearching = search.value.trim() !== "";
  index.open = isSearching;
  search.form.querySelector("output").value = isSearching ? `${found || "None"} found` : "";
});
search.form.addEventListener("submit", (event) => {
  event.preventDefault();
  const links = names.filter((name) => !name.hidden).map((name) => name.querySelector("a"));
  const exact = links.find((link) => plain(link.textContent) === plain(search.value.trim()));
  (exact ?? links[0])?.click();
});

let opened = [];
addEventListener("beforeprint", () => {
  opened = [...document.querySelectorAll("details.printed:not([open])")];
  for (const part of opened) part.open = true;
});
addEventListener("afterprint", () => {
  for (const part of opened) part.open = false;
});
