// The form that changes a run's settings, made from the components' schemas.

import { make, part } from "#dom";

/**
 * @template T
 * @typedef {{ element: HTMLElement, read: () => T }} Field
 */

/** @type {(label: string, control: HTMLElement, title?: string) => HTMLElement} */
const labelled = (label, control, title = "") => make("label", { title }, make("span", {}, label), control);

/** @type {(choices: string[], chosen: string) => HTMLSelectElement} */
const chooser = (choices, chosen) =>
  make("select", {}, ...choices.map((choice) => new Option(choice, choice, false, choice === chosen)));

/**
 * Dunlin judges the value, so anything that is no JSON goes to it as text.
 * @type {(name: string, schema: Schema, value: Json | undefined, isRequired?: boolean) => Field<Json | undefined>}
 */
function field(name, schema, value, isRequired) {
  const [types, choices] = [
    [schema.type ?? []].flat().filter((type) => type !== "null"),
    schema.enum ?? schema.oneOf?.map((form) => form.const),
  ];
  if (typeof value === "boolean") {
    const box = make("input", { type: "checkbox", checked: value, name });
    return { element: labelled(name, box, schema.description), read: () => box.checked };
  }
  if (typeof value === "string" && choices?.every((choice) => typeof choice === "string")) {
    const select = Object.assign(chooser(choices, value), { name });
    return { element: labelled(name, select, schema.description), read: () => select.value };
  }
  const written =
    typeof value === "string" ? value : value === undefined || value === null ? "" : JSON.stringify(value);
  const input = make("input", {
    name,
    value: written,
    placeholder: isRequired ? "required" : "default",
    spellcheck: false,
  });
  const read = () => {
    if (input.value.trim() === "") return undefined;
    try {
      return types.join() === "string" ? input.value : JSON.parse(input.value);
    } catch {
      return input.value;
    }
  };
  return { element: labelled(name, input, schema.description), read };
}

/** @type {(label: string, components: Component[], first: Choice | null, mayBeNone?: boolean) => Field<Choice | null>} */
function choice(label, components, first, mayBeNone) {
  const select = chooser(
    components.map(({ name }) => name),
    first?.type ?? "",
  );
  if (mayBeNone) select.prepend(new Option("none", "", false, !first));
  const [doc, parameters] = [make("p", { className: "note" }), make("div", {})];
  /** @type {[string, Field<Json | undefined>][]} */
  let fields = [];
  select.name = label;
  const showParameters = () => {
    const component = components.find(({ name }) => name === select.value);
    const [{ properties = {}, required = [] } = {}, given] = [
      component?.parameters,
      first?.type === select.value ? first : undefined,
    ];
    fields = Object.entries(properties).map(([name, schema]) => [
      name,
      field(name, schema, given?.[name] ?? schema.default, required.includes(name)),
    ]);
    doc.textContent = component?.doc ?? "";
    parameters.replaceChildren(...fields.map(([, { element }]) => element));
  };
  select.addEventListener("change", showParameters);
  showParameters();
  const read = () =>
    select.value
      ? { ...Object.fromEntries(fields.map(([name, { read }]) => [name, read()])), type: select.value }
      : null;
  return { element: make("div", {}, labelled(label, select), doc, parameters), read };
}

/** @type {(title: string, fields: Field<unknown>[]) => HTMLElement} */
const section = (title, fields) =>
  make("fieldset", {}, make("legend", {}, title), ...fields.map(({ element }) => element));

/**
 * Returns a function that reads the form.
 * @type {(live: NonNullable<Setup["live"]>) => () => object}
 */
export function showSettings({ settings, components }) {
  /** @param {string} wanted */
  const ofKind = (wanted) => components.filter(({ kind }) => kind === wanted);
  const seed = field("seed", { type: "string" }, settings.seed, true);
  const groups = Object.entries(settings.agents).map(([name, group]) => ({
    name,
    count: field("count", { description: "How many there are." }, group.count, true),
    sensing: field("sensing", { description: "How far they sense." }, group.sensing),
    roles: [group.algorithm].flat().map((role) => choice("algorithm", ofKind("algorithm"), role)),
  }));
  const others = Object.entries({
    communication: choice("model", ofKind("communication model"), settings.communication),
    objective: choice("objective", ofKind("objective"), settings.objective, true),
    environment: choice("environment", ofKind("environment"), settings.environment, true),
  });
  part("settings-fields").replaceChildren(
    make(
      "div",
      { className: "fields" },
      seed.element,
      ...groups.map(({ name, count, sensing, roles }) => section(name, [count, sensing, ...roles])),
      ...others.map(([name, own]) => section(name, [own])),
    ),
  );
  return () => ({
    seed: seed.read() ?? "0",
    agents: Object.fromEntries(
      groups.map(({ name, count, sensing, roles }) => {
        const algorithm = roles.length === 1 ? roles[0].read() : roles.map(({ read }) => read());
        return [name, { count: count.read() ?? null, sensing: sensing.read() ?? null, algorithm }];
      }),
    ),
    ...Object.fromEntries(others.map(([name, { read }]) => [name, read()])),
  });
}
