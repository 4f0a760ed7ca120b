// Recognises one photo, and shows why.

import { api } from "../base/api.js";
import { el, fill } from "../base/dom.js";
import { collection } from "../base/router.js";
import { counted, dotted, nameOf, number, percent, place } from "../base/words.js";
import { landmarkLink } from "../parts/cards.js";
import { copyable } from "../parts/controls.js";
import { dropZone, filePicker, takingDrops } from "../parts/dropping.js";
import { badge, emptyState, heading, panel, showingLatest } from "../parts/layout.js";
import { boxMark, creditLine, framed, localPicture } from "../parts/pictures.js";

const EVIDENCE = {
  exact: ({ inliers }) => `${counted(inliers, "keypoint")} agree`,
  coarse: ({ inliers }) => `${inliers} patches agree`,
  embedding: () => "Looks alike",
};

export function tryPage({ signal }) {
  const result = el("div.stack");
  const show = showingLatest(result, "Recognising", "That photo could not be recognised");
  function take([file]) {
    zone.classList.add("small");
    return show(recognize(file));
  }
  const zone = dropZone(
    take,
    "Drop or paste a photo",
    "It is not stored.",
    filePicker("Choose a photo", take, { accept: "image/*,.heic" }, { kind: "primary" }),
    el(
      "span.touch-only",
      filePicker("Take one", take, { accept: "image/*", capture: "environment" }, { symbol: "camera" }),
    ),
  );
  zone.classList.add("large");
  addEventListener("paste", ({ clipboardData: { files } }) => files.length && take(files), { signal });
  return [heading("Try it", "See what your apps will get, and the evidence for it."), zone, takingDrops(result, take)];
}

async function recognize(file) {
  const began = performance.now();
  const reply = await api.post("/v1/recognize", file);
  const took = `Answered in ${number(Math.round(performance.now() - began))} ms, with the upload.`;
  const { landmarks } = reply;
  const silence = el(
    "div",
    el("h2", "No landmark recognised"),
    el("p.muted", "Iconoid stays silent when it is unsure."),
  );
  const answers = el(
    "section.panel.stack",
    { role: "status" },
    landmarks.length ? landmarks.map(answer) : silence,
    el("small", took),
  );
  const call = panel(
    "The same call",
    copyable(curlLine(file), "the curl line"),
    el("details", el("summary", "Reply"), el("pre", JSON.stringify(reply, null, 2))),
  );
  const matches = el("div.stack");
  if (landmarks.length) explain(file, matches); // apart, so that drawing the evidence is not in the time
  return [el("div.beside", await marked(file, landmarks), el("div.stack", answers, call)), matches];
}

async function marked(file, landmarks) {
  const shown = await localPicture(file, "Your photo", 1600);
  if (!shown) return emptyState("photos", "No preview", "This browser cannot show this kind of file.");
  return framed(
    shown.image,
    shown.size,
    landmarks.map((each) => boxMark(each.box, shown.size, nameOf(each))),
  );
}

const answer = (landmark) =>
  el(
    "div.answer",
    el(
      "div.spread",
      el("h2", landmarkLink(landmark)),
      badge(`${percent(Math.min(landmark.score, 0.99))} sure`, "good"),
    ),
    landmark.detail &&
      el("p", [...landmark.detail.path, ...(landmark.detail.name ? [] : ["an unnamed detail"])].join(" › ")),
    el("small", dotted(landmark.location && place(landmark.location), landmark.tags.join(", "))),
  );

async function explain(file, into) {
  const figure = (match) =>
    el(
      "figure",
      el("img", {
        src: match.correspondences,
        alt: `Your photo beside ${match.photo}, with lines between matching points`,
      }),
      el(
        "figcaption",
        el("small", dotted(EVIDENCE[match.evidence](match), `similarity ${match.similarity.toFixed(2)}`)),
        creditLine(match),
      ),
    );
  const { landmarks } = await api.post("/v1/recognize", file, { explain: true });
  fill(
    into,
    landmarks.map((each) => [
      el("h2", `Matched photos of ${nameOf(each)}`),
      el("div.matches", each.matches.map(figure)),
    ]),
  );
}

function curlLine(file) {
  const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;
  const url = `${location.origin}/v1/recognize${collection() === "default" ? "" : `?collection=${collection()}`}`;
  return `curl -H "Authorization: Bearer $KEY" --data-binary ${quoted(`@${file.name}`)} ${quoted(url)}`;
}
