// The picture from to_svg, and what a click on it means.

function drawBoard(svg) {
  const tokens = () => [...document.querySelectorAll("#board .token")];
  const name = ({ dataset }) => `${dataset.color} ${dataset.token}`;
  const place = (token) => token.transform.baseVal[0].matrix;
  const before = new Map(tokens().map((token) => [name(token), place(token)]));
  $("#board").innerHTML = svg; // The only markup that the page takes, and to_svg escapes the names.

  if (matchMedia("(prefers-reduced-motion)").matches) return;
  for (const token of tokens()) {
    const now = place(token), { e, f } = before.get(name(token)) ?? now;
    if (e === now.e && f === now.f) continue;
    const translate = [`${e - now.e}px ${f - now.f}px`, "0 0"];
    token.animate({ translate }, { duration: 350, easing: "ease-out" });
  }
}

// Return the button or the player's own token that was clicked, or else the nearest button.
function clicked({ target, clientX, clientY }, yours) {
  const tokens = yours.map((color) => `.token[data-color="${color}"]`);
  const exact = target.closest(["[data-picks], [data-action]", ...tokens].join());
  const distance = (button) => {
    const { x, y, width, height } = button.getBoundingClientRect();
    return Math.hypot(x + width / 2 - clientX, y + height / 2 - clientY);
  };
  const near = [...document.querySelectorAll("#board [data-picks]")].filter((b) => distance(b) <= FINGER);
  return exact ?? near.sort((a, b) => distance(a) - distance(b))[0];
}

// A new picture loses the focus, so give it to what can be pressed next.
function focusBoard() {
  const focus = document.activeElement;
  if (!focus.matches("body, #roll") && !focus.closest("[hidden]")) return;
  const token = $("#board .picked") ? null : $("#board .token[tabindex]");
  const next = token ?? $("#board [tabindex]:not(.token, .back)");
  next?.focus({ preventScroll: true });
}

function focusNeighbour(step) {
  const buttons = [...document.querySelectorAll("#board [tabindex]")];
  buttons.at((buttons.indexOf(document.activeElement) + step) % buttons.length)?.focus();
}
