/** Everything that would run, load or deceive if it were taken for markup. No address in it can be resolved. */
export const HOSTILE_TEXT = [
  "<script>globalThis.pwned = 1</script>",
  "inline <img src=x onerror='globalThis.pwned = 1'> <svg onload='globalThis.pwned = 1'></svg>",
  "[run](javascript:globalThis.pwned=1) [open](file:///nowhere) <javascript:globalThis.pwned=1> [by reference][r] ![by reference][r]",
  "![beacon](https://images.invalid/beacon.png) ![drawing](data:image/svg+xml;base64,PHN2Zy8+)",
  "[r]: javascript:globalThis.pwned=1",
  "[safe link](https://docs.invalid/page) [<b>nested</b> ![x](https://images.invalid/y.png)](vbscript:x)",
  "\x1b]0;new title\x07\x1b[2J\x1b]8;;https://links.invalid\x1b\\linked\x1b]8;;\x1b\\ \x9b31m gpj.\u202eexe &#x202e; &#27;[31m",
  "</pre></details></title><iframe src='https://frames.invalid'></iframe>",
  "```\nan unclosed fence",
].join("\n\n");

export const ACTIVE_CHARACTER = /[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/;

export const SVG_IMAGE = {
  type: "image",
  source: { type: "base64", media_type: "image/svg+xml", data: btoa("<svg onload='pwned=1'/>") },
};
