"use strict";
// A click on a picture shows it large, with its heading.
{
  const dialog = document.getElementById("enlarged");
  for (const button of document.querySelectorAll(".picture")) {
    button.addEventListener("click", () => {
      const picture = button.querySelector("img").cloneNode();
      picture.removeAttribute("style");
      dialog.querySelector("div").replaceChildren(picture);
      dialog.showModal();
    });
  }
  dialog.addEventListener("click", () => dialog.close());
}
