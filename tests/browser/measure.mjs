// Functions that run in the page and list what is wrong with its layout.

/** What overlaps or is cut off on the stage, and any control that is cut off or lies on another. */
export function collisions() {
  const SLACK = 1.5;
  const shown = (selector) => [...document.querySelectorAll(selector)].filter((element) => element.checkVisibility());
  const name = (element) => `“${element.ariaLabel ?? element.textContent}”`;
  const box = (element) => element.getBoundingClientRect();
  // A rounded shape is the points within its radius of a smaller box.
  const shape = (element) => {
    const { left, top, right, bottom, width, height } = box(element);
    const radius = element.matches("[data-process], [data-message]") ? Math.min(width, height) / 2 : 0;
    return { left: left + radius, top: top + radius, right: right - radius, bottom: bottom - radius, radius };
  };
  const overlap = (a, b) => {
    const [x, y] = [Math.max(a.left - b.right, b.left - a.right), Math.max(a.top - b.bottom, b.top - a.bottom)];
    return a.radius + b.radius - (x > 0 && y > 0 ? Math.hypot(x, y) : Math.max(x, y));
  };
  const faults = [];
  const check = (elements, room) => {
    const shapes = elements.map(shape);
    for (const [index, element] of elements.entries()) {
      const { left, top, right, bottom } = box(element);
      if (Math.max(room.left - left, room.top - top, right - room.right, bottom - room.bottom) > SLACK) faults.push(`${name(element)} is out of bounds`);
      if (element.matches("button:not(.dot *)") && element.scrollWidth > element.clientWidth + SLACK) faults.push(`${name(element)} is clipped`);
      for (const [other, its] of shapes.slice(0, index).entries()) {
        const isOneStack = element.closest(".stack")?.contains(elements[other]);
        if (!isOneStack && overlap(shapes[index], its) > SLACK) faults.push(`${name(element)} overlaps ${name(elements[other])}`);
      }
    }
  };
  check(shown("#stage :is([data-process], [data-message], .notes > *, .more)"), box(document.getElementById("stage")));
  const controls = shown(":is(header, footer, .actions, .strip, .tabs) :is(button, select, input):not(.popover *)");
  if (getComputedStyle(document.querySelector("footer")).position !== "sticky") check(controls, new DOMRect(0, 0, innerWidth, innerHeight));
  return faults;
}

/** The text of each of these elements that has more in it than it shows. */
export function cutOff(selector) {
  const isCut = (element) => element.scrollHeight > element.clientHeight + 1 || element.scrollWidth > element.clientWidth + 1;
  return [...document.querySelectorAll(selector)].filter(isCut).map((element) => element.innerText);
}

/** The directions in which the page scrolls. */
export function scrolling() {
  const { scrollWidth, scrollHeight, clientWidth, clientHeight } = document.documentElement;
  return [scrollWidth > clientWidth && "the page scrolls sideways", scrollHeight > clientHeight && "the page scrolls down"].filter(Boolean);
}

/** Every visible text under the selector that is drawn smaller than this many pixels. */
export function smallTexts([selector, least]) {
  const walker = document.createTreeWalker(document.querySelector(selector), NodeFilter.SHOW_TEXT);
  const faults = [];
  while (walker.nextNode()) {
    const { parentElement: element, data } = walker.currentNode;
    const size = parseFloat(getComputedStyle(element).fontSize) * (element.getScreenCTM?.().a ?? 1);
    if (data.trim() && element.checkVisibility() && size > 0 && size < least) faults.push(`“${data}” is ${size.toFixed(1)} px`);
  }
  return faults;
}
