// A user who clicks, types and presses keys at random.

/**
 * Runs in the page: makes `count` moves, and gives how often it used each control. It first picks a kind of
 * control and then one of that kind, so that sixty messages do not crowd out one button.
 */
export async function romp({ seed, count }) {
  const KEYS = ["ArrowLeft", "ArrowRight", "PageDown", "PageUp", "Home", "End", "Escape", "Delete", ..."drf ncmsexhbauwlkptvgi?+-[]123459"];
  const TEXTS = ["", " ", "0", "1", "2", "-7", "101", "1e9", "9223372036854775808", "a", "two words", '"', "# no", "<b>&%$\\{}_^~", "你好🙂", "x".repeat(41)];
  const AREAS = ["#app", "header", ".tabs", ".content", ".content", ".actions, #stage", "footer"];
  const LINES = ["run", "wave 2", "crash p2", "recover p2", "drop p1 p2", "scene", "say Hello", "order random 7", "expect p1 undecided", "processes 2", "nonsense"];
  // The mulberry32 generator.
  const below = (limit) => {
    seed = (seed + 0x6d2b79f5) | 0;
    let bits = Math.imul(seed ^ (seed >>> 15), seed | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) % limit;
  };
  const pick = (items) => items[below(items.length)];
  const kindOf = ({ dataset, name, localName }) =>
    dataset.action ?? (dataset.message ? "message" : dataset.process ? "process" : name || localName);
  const controlsIn = (area) => {
    const usable = ":is(button, input, select, textarea, summary, #diagram):not(:disabled, [readonly], [type=file])";
    const all = [...document.querySelectorAll(`:is(${area}) ${usable}`)];
    return all.filter((control) => control.checkVisibility() || control.matches("[data-action=drop]"));
  };
  const enter = (field, value) => {
    field.value = value;
    for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true }));
  };
  const use = (control) => {
    control.focus();
    if (control.matches("select")) return enter(control, pick(control.options).value);
    if (control.matches("[type=range]")) return enter(control, below(Number(control.max) + 1));
    if (control.matches("[type=text], [type=number]")) return enter(control, pick(TEXTS));
    if (control.matches("textarea")) return enter(control, below(3) ? `${control.value}\n${pick(LINES)}` : control.value.slice(0, below(control.value.length + 1)));
    const { x, y, width, height } = control.getBoundingClientRect();
    control.dispatchEvent(new MouseEvent("click", { bubbles: true, clientX: x + (width * below(100)) / 100, clientY: y + (height * below(100)) / 100 }));
  };
  const { port1, port2 } = new MessageChannel();
  const nextTask = () => new Promise((resolve) => ((port1.onmessage = resolve), port2.postMessage(null)));

  const used = {};
  for (let move = 0; move < count && document.getElementById("rescue").hidden; move++) {
    let kind = "key";
    if (below(4) === 0) {
      const target = below(4) ? document.body : document.activeElement;
      target.dispatchEvent(new KeyboardEvent("keydown", { key: pick(KEYS), bubbles: true, cancelable: true }));
    } else {
      const nearby = controlsIn(document.querySelector(".menu.popover") ? ".menu" : pick(AREAS));
      const controls = nearby.length > 0 ? nearby : controlsIn("#app");
      kind = pick([...new Set(controls.map(kindOf))]);
      use(pick(controls.filter((control) => kindOf(control) === kind)));
    }
    used[kind] = (used[kind] ?? 0) + 1;
    await nextTask();
  }
  port1.close();
  return used;
}
