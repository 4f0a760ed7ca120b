// The fields for a build's options, made from what the server says of each.

import { el } from "../base/dom.js";
import { capital } from "../base/words.js";
import { checkbox, field, select } from "./controls.js";

/** `values()` gives those that apply, and `changed()` those of them that are not at their default. */
export function optionFields(options) {
  const fields = new Map(options.map((option) => [option.name, fieldOf(option)]));
  function valueOf(name) {
    const control = fields.get(name).querySelector("input, select");
    if (control.type === "checkbox") return control.checked;
    if (control.type === "number") return control.value ? control.valueAsNumber : null;
    return control.value;
  }
  const applies = ({ needs }) => Object.entries(needs).every(([name, values]) => values.includes(valueOf(name)));
  const showThoseThatApply = () => options.forEach((option) => (fields.get(option.name).hidden = !applies(option)));
  const read = (some) => Object.fromEntries(some.filter(applies).map(({ name }) => [name, valueOf(name)]));
  const group = (research) => options.filter((each) => each.research === research).map(({ name }) => fields.get(name));

  showThoseThatApply();
  return {
    nodes: el(
      "div.stack",
      { onchange: showThoseThatApply },
      group(false),
      el("details", el("summary", "For comparing methods"), el("div.stack", group(true))),
    ),
    values: () => read(options),
    changed: () => read(options.filter((option) => valueOf(option.name) !== option.default)),
  };
}

function fieldOf({ title, description, type, choices, range, value }) {
  if (type === "boolean") return checkbox(title, { checked: value });
  if (choices) return field(title, select(Object.fromEntries(choices.map((each) => [each, each])), value, {}), description);
  const input = el("input", { type: "number", step: type === "number" && "any", value, placeholder: "Default" });
  return field(title, input, range ? `${description} ${capital(range)}.` : description);
}
