/** Written into the page itself, since it speaks when the page's scripts, styles or words have not arrived. */

{
  const fail = () => {
    if (document.getElementById("unloaded")) return;
    const notice = Object.assign(document.createElement("p"), { id: "unloaded", role: "alert", lang: "en" });
    const retry = Object.assign(document.createElement("button"), { textContent: "Try again" });
    retry.onclick = async () => {
      // A reload alone would take a damaged file from the browser's cache again.
      const links = [...document.querySelectorAll("link")].filter(({ href }) => href.startsWith("http"));
      await Promise.allSettled(
        links.map(({ href }) => fetch(href, { cache: "reload" }).then((got) => got.blob())),
      );
      location.reload();
    };
    const advice = location.protocol === "file:" ? "Download this file again." : "Check your connection.";
    notice.append(`Chatbinder could not start: a part of it is missing. ${advice} `, retry);
    notice.style.cssText = "margin: 0; padding: 1rem; background: Canvas; color: CanvasText";
    document.body.prepend(notice);
  };
  addEventListener("unloaded", fail);
  // Modules have run by now, unless one of them is missing or damaged.
  addEventListener("DOMContentLoaded", () => "scripted" in document.documentElement.dataset || fail());
  /** @param {Event} event */
  const onError = ({ target }) => {
    if (target instanceof HTMLLinkElement && target.rel === "stylesheet") addEventListener("load", fail);
  };
  addEventListener("error", onError, true);
}
