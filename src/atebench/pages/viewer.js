const element = (id) => document.getElementById(id);
const sets = JSON.parse(element("excerpts").textContent);
const fill = (id, names) => element(id).replaceChildren(...names.map((name) => new Option(name)));

function show() {
  const set = sets[element("set").selectedIndex];
  const index = element("document").selectedIndex;
  // Offsets count code points, as Python does.
  const characters = [...set.documents[index].text];
  const between = (start, end) => characters.slice(start, end).join("");
  for (const side of ["left", "right"]) {
    const parts = [];
    let place = 0;
    for (const [start, end, kind] of set.systems[element(side).selectedIndex].marks[index]) {
      const mark = Object.assign(document.createElement("mark"), { className: kind, title: kind, textContent: between(start, end) });
      parts.push(between(place, start), mark);
      place = end;
    }
    element(`${side}-text`).replaceChildren(...parts, between(place), set.documents[index].cut ? " […]" : "");
  }
}

function chooseSet() {
  const set = sets[element("set").selectedIndex];
  fill("document", set.documents.map((each) => each.id));
  for (const side of ["left", "right"]) fill(side, set.systems.map((each) => each.name));
  element("right").selectedIndex = Math.min(1, set.systems.length - 1);
  show();
}

fill("set", sets.map((each) => each.title));
element("set").addEventListener("change", chooseSet);
for (const id of ["document", "left", "right"]) element(id).addEventListener("change", show);
chooseSet();
