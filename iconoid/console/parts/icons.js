// Line drawings on a grid of 24.

import { svg } from "../base/dom.js";

const circle = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;

const PATHS = {
  landmarks: "M3 21h18M5 21v-8h14v8M6 13a6 6 0 0 1 12 0M12 7V3M10 21v-3a2 2 0 0 1 4 0v3",
  try: `M3 8V4h4M17 4h4v4M21 16v4h-4M7 20H3v-4${circle(12, 12, 3.5)}`,
  compare: "M3 3h12v12H3zM9 9h12v12H9z",
  review: "M3 6l2 2 3-4M3 16l2 2 3-4M12 7h9M12 17h9",
  photos: `M3 5h18v14H3zM3 17l5-5 4 4 3-2 6 4${circle(16, 9.5, 1.2)}`,
  builds: "M12 3l9 5-9 5-9-5zM3 12l9 5 9-5M3 16l9 5 9-5",
  keys: `${circle(7.5, 15.5, 4.5)}M11 12l9-9M16 7l3 3`,
  search: `${circle(10.5, 10.5, 6.5)}M15.5 15.5L21 21`,
  place: `M12 21c5-5 7-8 7-11a7 7 0 0 0-14 0c0 3 2 6 7 11z${circle(12, 10, 2.3)}`,
  upload: "M12 16V4M7 9l5-5 5 5M4 16v4h16v-4",
  camera: `M3 8h4l2-3h6l2 3h4v11H3z${circle(12, 13, 3.2)}`,
  rename: "M4 20l1-5L16 4l4 4L9 19zM13 7l4 4",
  merge: "M6 21v-3c0-4 6-4 6-9V3M18 21v-3c0-4-6-4-6-9M8 7l4-4 4 4",
  split: "M12 21v-8L5 5M12 13l7-8M4 9V4h5M15 4h5v5",
  eye: `M2 12c5-9 15-9 20 0c-5 9-15 9-20 0${circle(12, 12, 2.8)}`,
  hide: "M2 12c5-9 15-9 20 0c-5 9-15 9-20 0M4 3l16 18",
  undo: "M8 4L3 9l5 5M3 9h12a5.5 5.5 0 0 1 0 11h-4",
  remove: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  copy: "M9 9h11v11H9zM15 5V4H4v11h1",
  check: "M4 13l5 5L20 7",
  close: "M5 5l14 14M19 5L5 19",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  fit: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  back: "M15 5l-7 7 7 7",
  theme: "M20 14A8.5 8.5 0 1 1 10 4a7 7 0 0 0 10 10z",
  leave: "M10 4H4v16h6M9 12h12M17 8l4 4-4 4",
  warning: "M12 3l10 18H2zM12 10v5M12 18v.1",
};

export const icon = (name) =>
  svg("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: PATHS[name] }));
