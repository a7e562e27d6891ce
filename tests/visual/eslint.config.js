// Run from the repository's root, so that it reaches the replay page too.

import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: { eqeqeq: "error", "prefer-const": "error" },
  },
  { files: ["tests/visual/**", "tests/wasm/**"], languageOptions: { globals: globals.node } },
];
