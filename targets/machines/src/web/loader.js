// The only script that the page holds as text. It unpacks the others, which export has joined.

/**
 * The bytes that an element holds, deflated and in base 64.
 * @param {string} id
 */
export function inflate(id) {
  const packed = new Blob([fromBase64(document.getElementById(id)?.textContent ?? "")]).stream();
  return new Response(packed.pipeThrough(new DecompressionStream("deflate")));
}

/** @param {string} text */
export function fromBase64(text) {
  return Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
}

/** @param {unknown} error */
export function giveUp(error) {
  const message = `This game needs a browser from 2023 or later, with WebAssembly. (${error})`;
  document.getElementById("log")?.append(message);
}

async function load() {
  const script = document.createElement("script");
  script.type = "module";
  script.text = await inflate("script").text();
  document.body.append(script);
}

load().catch(giveUp);
