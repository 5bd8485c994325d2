// Colouring for the editor. A rule's token becomes the class "cm-" + token.

const number = { regex: /0x[\da-f]+|\d+\.?\d*(?:e[-+]?\d+)?f?/i, token: "number" };
const string = { regex: /"[^"]*"/, token: "string" };
const word = { regex: /\w+/, token: null };

/** Rules for languages in which a statement begins with its operation, and a semicolon with another. */
const statements = (comment, operands, ...leaders) => ({
  start: [comment, ...leaders, { regex: /[a-z][\w.]*/i, token: "keyword", next: "operands" }],
  operands: [
    { sol: true, regex: /(?=.)/, token: null, next: "start" },
    comment,
    { regex: /;/, token: null, next: "start" },
    ...operands,
    string,
    number,
    word,
  ],
});

const MODES = {
  vsm: statements({ regex: /[#!].*/, token: "comment" }, [
    { regex: /\$(?:aluf|mauf|lbf|mreadf|lbi|nowrite|\w*[io]mr)\w*/, token: "builtin" },
    { regex: /\$\w+/, token: "variable" },
  ]),
  qasm: statements(
    { regex: /#.*/, token: "comment" },
    [{ regex: /r[ab]?\d+\b|r[ab]_\w+/, token: "variable" }],
    { regex: /\.\w+/, token: "builtin", next: "operands" },
    { regex: /::?\w+/, token: "string" },
  ),
  uc: {
    start: [
      { regex: /\/\/.*/, token: "comment" },
      { regex: /(?:instr|LOOP|END_LOOP|STREAM|LOCKSTEP):/, token: "builtin", sol: true },
      { regex: /(OP: *)(\w+)/, token: [null, "keyword"] },
      { regex: /(VAR: *)([\w#]+)/, token: [null, "variable"] },
      number,
      word,
    ],
  },
  cl: {
    start: [
      { regex: /\/\/.*/, token: "comment" },
      { regex: /\/\*/, token: "comment", next: "comment" },
      { regex: /#\s*\w+/, token: "builtin" },
      {
        regex:
          /(?:if|else|for|while|do|switch|case|default|break|continue|return|struct|typedef|const|static|inline)\b/,
        token: "keyword",
      },
      { regex: /(?:__)?(?:kernel|global|local|constant|private)\b/, token: "keyword" },
      {
        regex: /(?:void|bool|size_t|half|(?:u?(?:char|short|int|long)|float|double)\d*)\b/,
        token: "variable",
      },
      string,
      number,
      word,
    ],
    comment: [
      { regex: /.*?\*\//, token: "comment", next: "start" },
      { regex: /.+/, token: "comment" },
    ],
  },
};
MODES.qinc = MODES.qasm;
MODES.h = MODES.hex = MODES.cl;

for (const [name, rules] of Object.entries(MODES)) CodeMirror.defineSimpleMode(name, rules);

/** Returns the mode for a file's name. */
export const modeOf = (path) => path.split(".").pop().toLowerCase();
