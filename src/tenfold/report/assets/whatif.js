// Connects the what-if controls to the payoff arithmetic, the figures and the chart.

const terms = JSON.parse(document.getElementById("whatif-terms").textContent);
const form = document.getElementById("whatif");
const winner = terms.curves.find(({ model }) => model === terms.best);
const USUAL_DEPTH = 0.2;
const ERRORS_ONLY = 1;

// These spell figures as tenfold.evaluation.phrases does.
function fixed(value, digits) {
  const style = { minimumFractionDigits: digits, maximumFractionDigits: digits, signDisplay: "negative" };
  // Given a number, Intl would round its shortest spelling, and half up. Python rounds its exact value.
  return new Intl.NumberFormat("en-US", { ...style, roundingMode: "halfEven" }).format(value.toFixed(40));
}

function money(amount) {
  return fixed(amount, Math.abs(amount) >= 100 || Math.round(amount * 100) % 100 === 0 ? 0 : 2);
}

function percent(share) {
  return `${fixed(100 * share, share === 0 || share === 1 ? 0 : share >= 0.01 ? 1 : 2)}%`;
}

function number(value) {
  const size = Math.abs(value) > 1e-7 ? Math.floor(Math.log10(Math.abs(value))) : 0;
  return fixed(value, size >= 0 ? Math.max(0, 3 - size) : Math.max(3, 1 - size));
}

/** The inputs by name, or what is wrong with one of them. */
function readInputs() {
  const inputs = {};
  let fault = null;
  for (const name of Object.keys(terms.given)) {
    const field = form.elements[name];
    const mayBeBlank = name === "budget" || terms.given[name] === null;
    const isValid = field.validity.valid && (field.value !== "" || mayBeBlank);
    field.setAttribute("aria-invalid", !isValid);
    if (!isValid) fault ??= `${field.labels[0].textContent.trim()}: give a number, ${field.min} or more.`;
    inputs[name] = field.value === "" ? null : field.valueAsNumber;
  }
  if (inputs.cost_fp === 0 && inputs.cost_fn === 0) fault ??= "Give one of the errors a cost.";
  return { inputs, fault };
}

function isAsGiven(inputs) {
  return Object.entries(inputs).every(([name, value]) => value === terms.given[name]);
}

/** `chosen` is the depth that the reader set, if any. */
function scenario(inputs, chosen) {
  const isRecommended = isAsGiven(inputs) && terms.recommended !== null;
  const best = isRecommended ? terms.recommended : isPriced(inputs) ? bestDepth(terms, inputs, winner) : null;
  const wanted = chosen ?? best ?? USUAL_DEPTH;
  const share = wanted === best ? best : Math.min(wanted, affordableDepth(inputs));
  return { inputs, isRecommended, best, share };
}

function figures({ inputs, share, best, isRecommended }) {
  const counts = Object.entries(confusionAt(terms, inputs, winner, share));
  const spell = terms.measure === "profit" ? money : number;
  const isBreakEven = share === best && !isRecommended && terms.hasModel && share < affordableDepth(inputs);
  const cutoff = isBreakEven && share ? breakEven(terms, inputs) : cutoffAt(terms, inputs, winner, share);
  return {
    ...Object.fromEntries(counts.map(([name, count]) => [name, fixed(count, 0)])),
    share: percent(share),
    cutoff: cutoff === null ? UNDEFINED : number(cutoff),
    amount: isPriced(inputs) ? spell(amountAt(terms, inputs, winner, share)) : UNDEFINED,
  };
}

function status({ inputs, share, best, isRecommended }) {
  const isCampaign = terms.measure === "profit";
  const most = affordableDepth(inputs);
  if (!isPriced(inputs)) return "Give a revenue and a cost per contact to see the profit.";
  if (best === 0 && isCampaign) return "On these terms, do not run the campaign.";
  if (most < 1 && share >= most - SLACK) return "The budget ends the list here.";
  if (isRecommended && share === best) return "As recommended. The forecast also allows for the luck of picking a winner.";
  const lead = amountAt(terms, inputs, winner, share) - amountAt(terms, inputs, winner, best);
  const isAhead = (isCampaign ? lead : -lead) > SLACK && !(isRecommended && terms.hasLimits);
  return isAhead ? "This depth did better on these rows, which may be luck." : "";
}

function command({ inputs, share, best, isRecommended }) {
  const isSaved = isRecommended && share === best && (terms.hasLimits || !hasPrices(inputs));
  const options = isSaved ? [] : scoreOptions(terms, inputs, winner, share, best);
  return ["tenfold score model.tenfold TABLE", ...options, "--ranked --out contacts.csv"].join(" ");
}

function showScenario(now) {
  for (const [name, text] of Object.entries(figures(now))) form.elements[name].value = text;
  const { depth, best } = form.elements;
  depth.value = 100 * now.share;
  depth.setAttribute("aria-valuetext", percent(now.share));
  best.hidden = now.best === null;
  best.textContent = `${now.isRecommended ? "Recommended" : "Best"} depth: ${percent(now.best ?? 0)}`;
  form.querySelector(".status").textContent = status(now);
  form.querySelector(".command").hidden = !terms.hasModel || now.share === 0;
  // A line must not break inside an option's name.
  const words = command(now).split(" ").flatMap((word) => [" ", element("span", {}, word)]);
  form.querySelector(".command code").replaceChildren(...words.slice(1));
}

function chartTable(inputs) {
  const column = (values) => terms.curves.flatMap((curve) => curve.share.map((share, at) => values(curve, share, at)));
  return {
    model: column(({ model }) => model),
    share: column((_, share) => share),
    cutoff: column((curve, share) => cutoffAt(terms, inputs, curve, share)),
    [terms.measure]: column((curve, share) => amountAt(terms, inputs, curve, share)),
    margin: column((curve, _, at) => (isAsGiven(inputs) ? curve.margin[at] : null)),
  };
}

const figure = document.getElementById(`block-${terms.measure}`);
const title = figure.querySelector("h3").textContent;
let charted = null;

async function showChart({ inputs, share }) {
  figure.hidden = !isPriced(inputs);
  figure.querySelector("h3").textContent = isAsGiven(inputs) ? title : `What if: ${title.toLowerCase()}`;
  const { view, legend } = await charts.get(terms.measure);
  if (isPriced(inputs) && charted !== JSON.stringify(inputs)) {
    charted = JSON.stringify(inputs);
    report.tables[terms.measure] = chartTable(inputs);
    view.data("table", rowsOf(report.tables[terms.measure])).signal("validated", isAsGiven(inputs));
    // Vega would warn of the emptied layer that held the forecast.
    await view.logLevel(ERRORS_ONLY).runAsync();
  }
  legend.show(rowsOf(report.tables[terms.measure]), share);
}

let shown = Promise.resolve();

function update(chosen = null) {
  const { inputs, fault } = readInputs();
  if (fault) {
    for (const output of form.querySelectorAll("output")) output.value = UNDEFINED;
    form.querySelector(".command").hidden = true;
    form.querySelector(".status").textContent = fault;
    return;
  }
  const now = scenario(inputs, chosen);
  showScenario(now);
  // Vega must finish one run before the next begins.
  shown = shown.then(() => showChart(now)).catch(console.error);
}

form.addEventListener("input", ({ target }) => update(target.name === "depth" ? target.valueAsNumber / 100 : null));
form.addEventListener("submit", (event) => event.preventDefault());
// The fields have their first values again only after the event.
form.addEventListener("reset", () => setTimeout(update));
form.elements.best.addEventListener("click", () => update());
update();
