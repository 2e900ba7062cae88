// Payoff arithmetic on per-head curves. `terms` come from the result, `inputs` from the reader.

const SLACK = 1e-9;

function isPriced(inputs) {
  return inputs.revenue !== null && inputs.contact_cost !== null;
}

/** Whether the reader can set any price, as opposed to the size of the campaign alone. */
function hasPrices(inputs) {
  return "contact_cost" in inputs || "cost_fp" in inputs;
}

/** The campaign's profit, or the cost of errors per row, at a depth of the list. */
function amountAt(terms, inputs, curve, share) {
  const at = (column) => interpolate(curve.share, curve[column], share);
  const positives = at("positives");
  if ("cost_fp" in inputs) {
    return inputs.cost_fp * (share - positives) + inputs.cost_fn * (curve.positives.at(-1) - positives);
  }
  const revenue = "revenue" in inputs ? inputs.revenue * terms.successRate * positives : at("revenue");
  const cost = "contact_cost" in inputs ? inputs.contact_cost * share : at("cost");
  if (terms.measure === "cost") return terms.idleCost - revenue + cost;
  return share > 0 ? inputs.population * (revenue - cost) - inputs.fixed_cost : 0;
}

function confusionAt(terms, inputs, curve, share) {
  const population = inputs.population ?? terms.population;
  const contacts = Math.round(population * share);
  const tp = Math.round(population * interpolate(curve.share, curve.positives, share));
  const fn = Math.round(population * curve.positives.at(-1)) - tp;
  return { contacts, tp, fn, fp: contacts - tp, tn: Math.round(population) - contacts - fn };
}

/** A dearer contact takes the same amount from every row's expected profit. */
function cutoffShift(terms, inputs) {
  return terms.perRow && "contact_cost" in inputs ? terms.given.contact_cost - inputs.contact_cost : 0;
}

function cutoffAt(terms, inputs, curve, share) {
  const cutoff = curve.cutoff[curve.share.findIndex((each) => each >= share - SLACK)];
  return cutoff === null ? null : cutoff + cutoffShift(terms, inputs);
}

/** The least probability, or expected profit, at which selecting a row pays. */
function breakEven(terms, inputs) {
  if (terms.perRow) return 0;
  if ("cost_fp" in inputs) return inputs.cost_fp / (inputs.cost_fp + inputs.cost_fn);
  return inputs.revenue ? inputs.contact_cost / (inputs.revenue * terms.successRate) : Infinity;
}

function breakEvenDepth(terms, inputs, { share, cutoff }) {
  const least = breakEven(terms, inputs) - cutoffShift(terms, inputs);
  const last = cutoff.findLastIndex((each) => each === null || each >= least - SLACK);
  if (last === 0 || last === cutoff.length - 1) return share[last];
  const along = Math.max(cutoff[last] - least, 0) / (cutoff[last] - cutoff[last + 1]);
  return share[last] + along * (share[last + 1] - share[last]);
}

function affordableDepth({ budget, contact_cost, population }) {
  if (!Number.isFinite(budget) || !contact_cost) return 1;
  return Math.min(Math.floor(budget / contact_cost + SLACK) / population, 1);
}

/**
 * A model's calibrated probabilities are cut at break-even, as `tenfold score` cuts them. Another
 * tool's scores have no such point, so their curve's best one is taken.
 */
function bestDepth(terms, inputs, curve) {
  const most = affordableDepth(inputs);
  const sign = terms.measure === "profit" ? 1 : -1;
  const worth = (share) => sign * amountAt(terms, inputs, curve, share);
  const depths = terms.hasModel ? [breakEvenDepth(terms, inputs, curve)] : curve.share;
  const candidates = depths.map((share) => Math.min(share, most));
  if (terms.measure === "profit") candidates.unshift(0);
  return candidates.reduce((best, share) => (worth(share) > worth(best) + SLACK ? share : best));
}

/**
 * `tenfold score` stops at break-even and at the budget by itself, and keeps the saved value of an
 * option that is left out. Without prices, `--top` alone decides.
 */
function scoreOptions(terms, inputs, curve, share, best) {
  const top = `--top ${Number((100 * share).toFixed(3))}%`;
  if (!isPriced(inputs) || !hasPrices(inputs)) return [top];
  const { population, fixed_cost, budget, ...prices } = inputs;
  if (fixed_cost !== terms.given.fixed_cost) prices.fixed_cost = fixed_cost;
  if (Number.isFinite(budget ?? terms.given.budget)) {
    prices.budget = budget ?? Math.ceil(population * inputs.contact_cost);
  }
  const options = Object.entries(prices).map(([name, value]) => `--${name.replace("_", "-")} ${value}`);
  if (share === best && !terms.hasLimits) return options;
  if (share <= breakEvenDepth(terms, inputs, curve)) return [...options, top];
  return [...options, terms.perRow ? "--cutoff=-inf" : "--cutoff 0", top];
}
