import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: [".venv/", "build/", "dist/", "runs/", "data/"] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "prefer-const": "error",
      "no-eval": "error",
      "no-implied-eval": "error",
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "Article text must stay text: build nodes instead.",
        })),
      ],
    },
  },
  { files: ["extension/**"], languageOptions: { globals: { chrome: "readonly" } } },
  {
    // Our own pages load these content scripts too.
    files: ["extension/src/{options,perspectives}/**"],
    languageOptions: { globals: { Elements: "readonly", Settings: "readonly", Wording: "readonly" } },
  },
  {
    // Content scripts share one scope, and tsc checks the names that cross between them.
    files: ["extension/src/content/**"],
    languageOptions: { sourceType: "script" },
    rules: {
      "no-undef": "off",
      "no-restricted-globals": ["error", "fetch", "XMLHttpRequest", "WebSocket"],
    },
  },
];
