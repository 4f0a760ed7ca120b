// Stored pictures. An <img> cannot send the key, so each is fetched when it nears the screen.

import { photoPath, send } from "../base/api.js";
import { el, outsideLink, whenNear } from "../base/dom.js";

const KEPT = 800;
const AT_ONCE = 4; // of a browser's six connections, so that the next page does not wait behind pictures
const BLANK = "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg'/%3E";

const kept = new Map(); // object URLs by path, oldest first
const waiting = [];
let loading = 0;

/** Each path replaces the one before it, so a thumbnail can stand in for a preview. */
export function picture(paths, alt = "") {
  const image = el("img.pending", { alt, src: BLANK, draggable: "false" });
  const wanted = [paths].flat().filter(Boolean);
  const known = wanted.findLastIndex((path) => kept.has(path));
  if (known >= 0) reveal(image, kept.get(wanted[known]));
  whenNear(image, () => {
    waiting.push([image, wanted.slice(known + 1)]);
    if (loading < AT_ONCE) work();
  });
  return image;
}

async function work() {
  loading++;
  while (waiting.length) {
    const [image, paths] = waiting.shift();
    try {
      for (const path of paths) if (image.isConnected) reveal(image, kept.get(path) ?? (await download(path)));
    } catch {
      image.classList.replace("pending", "missing");
    }
  }
  loading--;
}

async function download(path) {
  kept.set(path, URL.createObjectURL(await (await send("GET", path, { priority: "low" })).blob()));
  if (kept.size > KEPT) {
    const [[oldest, url]] = kept;
    kept.delete(oldest);
    URL.revokeObjectURL(url);
  }
  return kept.get(path);
}

function reveal(image, url) {
  image.src = url;
  image.classList.remove("pending");
}

/** The image at its own shape, with marks laid over it. */
export const framed = (image, { width, height }, ...marks) =>
  el(
    "div.stage",
    el(
      "div.framed",
      { style: { aspectRatio: width / height, width: `min(100%, ${(62 * width) / height}vh)` } },
      image,
      marks,
    ),
  );

/** Of a file on this device: a reduced copy, and its full upright size. Null if the browser cannot show it. */
export async function localPicture(file, alt, longest) {
  const bitmap = await createImageBitmap(file).catch(() => null);
  if (!bitmap) return null;
  const size = { width: bitmap.width, height: bitmap.height };
  const scale = Math.min(1, longest / Math.max(size.width, size.height));
  const canvas = el("canvas", { width: Math.ceil(size.width * scale), height: Math.ceil(size.height * scale) });
  canvas.getContext("2d").drawImage(bitmap, 0, 0, canvas.width, canvas.height);
  bitmap.close();
  return { image: el("img", { src: canvas.toDataURL("image/webp"), alt }), size };
}

export const preview = (photo, alt) => picture([photo.thumbnail, `${photoPath(photo.photo ?? photo.id)}/preview`], alt);

export function boxMark(box, { width, height }, label) {
  const share = (value, side) => `${(100 * value) / side}%`;
  const style = {
    left: share(box.x, width),
    top: share(box.y, height),
    width: share(box.width, width),
    height: share(box.height, height),
  };
  return el("div.box", { style }, label && el("span.mark", label));
}

export function creditLine({ credit }) {
  if (!credit) return null;
  const licence = credit.licence && [" · ", outsideLink(credit.licence_url, credit.licence)];
  return el("small.credit", outsideLink(credit.link, credit.author ?? "Source"), licence);
}
