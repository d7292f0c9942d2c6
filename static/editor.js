// What a text area lacks for writing a listing: indentation, and symbols. The page loads this on first use.
// Every change goes through the browser's own insertion, so that undo takes it back.
(() => {
  const INDENT = "    ";
  const OPENS_A_BLOCK = /(\b(do|then|else|is)|:)\s*(\/\/.*)?$/;

  /** @param {HTMLTextAreaElement} area @param {number} start @param {number} end @param {string} text */
  function replace(area, start, end, text) {
    area.focus();
    area.setSelectionRange(start, end);
    document.execCommand(text ? "insertText" : "delete", false, text);
  }

  /** Where the line with this place begins. @param {HTMLTextAreaElement} area @param {number} place */
  const lineStart = (area, place) => area.value.slice(0, place).lastIndexOf("\n") + 1;

  /** @param {HTMLTextAreaElement} area @param {boolean} outwards */
  function shift(area, outwards) {
    const { selectionStart, selectionEnd, value } = area;
    const start = lineStart(area, selectionStart);
    if (!outwards && selectionStart === selectionEnd) {
      return replace(area, selectionStart, selectionEnd, INDENT.slice((selectionStart - start) % INDENT.length));
    }
    const isCaret = selectionStart === selectionEnd;
    const lineEnd = `${value}\n`.indexOf("\n", isCaret ? selectionEnd : selectionEnd - 1);
    const lines = value.slice(start, lineEnd);
    const shifted = outwards ? lines.replace(/^( {1,4}|\t)/gm, "") : lines.replace(/^(?=.)/gm, INDENT);
    if (shifted === lines) return;
    replace(area, start, lineEnd, shifted);
    const caret = Math.max(start, selectionStart + shifted.length - lines.length);
    area.setSelectionRange(isCaret ? caret : start, isCaret ? caret : start + shifted.length);
  }

  /** @param {HTMLTextAreaElement} area */
  function newLine(area) {
    const before = area.value.slice(lineStart(area, area.selectionStart), area.selectionStart);
    const indent = before.slice(0, before.length - before.trimStart().length);
    const opens = OPENS_A_BLOCK.test(before) && !before.trimStart().startsWith("//");
    replace(area, area.selectionStart, area.selectionEnd, `\n${indent}${opens ? INDENT : ""}`);
  }

  /** Turns a name such as \in, just before the caret, into its symbol. @param {HTMLTextAreaElement} area */
  function completeSymbol(area) {
    const typed = /\\(\w+)$/.exec(area.value.slice(lineStart(area, area.selectionStart), area.selectionStart));
    const symbol = typed && document.querySelector(`[data-symbol="${typed[1]}"]`)?.textContent;
    if (symbol) replace(area, area.selectionStart - typed[0].length, area.selectionEnd, symbol);
    return Boolean(symbol);
  }

  /** After Escape, Tab moves on as it does elsewhere. */
  let mayLeave = false;

  addEventListener("keydown", (event) => {
    const area = event.target;
    if (!(area instanceof HTMLTextAreaElement) || !area.matches("[data-editor]")) return;
    if (event.isComposing || event.ctrlKey || event.metaKey || event.altKey || event.key === "Shift") return;
    const wasLeaving = mayLeave;
    mayLeave = event.key === "Escape";
    if (event.key === "Tab" && !wasLeaving) {
      if (event.shiftKey || !completeSymbol(area)) shift(area, event.shiftKey);
    } else if (event.key === "Enter") newLine(area);
    else return;
    event.preventDefault();
  });

  addEventListener("click", ({ target }) => {
    const area = document.querySelector("[data-editor]");
    if (target instanceof HTMLElement && target.matches("[data-symbol]") && area instanceof HTMLTextAreaElement) {
      replace(area, area.selectionStart, area.selectionEnd, target.textContent ?? "");
    }
  });
})();
