import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target/", "dist/", "**/target/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error", "no-var": "error" } },
  // Tests and benchmarks run in Node, and hand functions to the page.
  { files: ["**/*.mjs", "*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  { files: ["static/*.js"], languageOptions: { sourceType: "script", globals: globals.worker } },
  { files: ["static/editor.js"], languageOptions: { globals: globals.browser } },
];
