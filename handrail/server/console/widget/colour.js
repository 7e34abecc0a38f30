// The site's own colour, with whichever of white and black can be read on it.

import { report } from "./requests.js";

function luminance(colour) {
  const pixel = document.createElement("canvas").getContext("2d");
  pixel.fillStyle = colour;
  pixel.fillRect(0, 0, 1, 1);
  const linear = (part) => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4);
  const [red, green, blue] = Array.from(pixel.getImageData(0, 0, 1, 1).data, (n) => linear(n / 255));
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

export function paint(element, colour) {
  const isColour = Boolean(colour) && CSS.supports("color", colour) && !colour.includes("var(");
  if (colour && !isColour) report(new Error(`data-color is "${colour}", which is no colour.`));
  // At 0.179, white and black have the same contrast, which is above 4.5.
  const text = isColour && (luminance(colour) > 0.179 ? "#000" : "#fff");
  element.style.setProperty("--accent", isColour ? colour : "");
  element.style.setProperty("--on-accent", text || "");
}
