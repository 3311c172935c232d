# Runs of tests/programs/causes.c, and what is explained of them.

delayedAssign("CAUSES_PROGRAM", compile("causes.c", "smpicc"))

# The prediction for the program's `words`. The others are options of `simulate`.
planted_prediction <- function(campaign, words, ...) {
  options <- lapply(list(...), \(value) if (is.numeric(value)) format(value) else value)
  names(options) <- chartr("_", "-", names(options))
  job <- smpizoo:::open_job(campaign, c(options, list(
    command = c(CAUSES_PROGRAM, words), cfg = "smpi/simulate-computation:no", output = scratch()
  )))
  smpizoo:::predict_job(job)[[1]]
}

# What the tolerated latencies cost when they are simulated, as parts of what is stated.
tolerance_ratios <- function(explained, campaign, words, ..., costs = 1:3) {
  latencies_s <- explained$figures[["latency"]] + smpizoo:::latency_tolerances(explained)[costs]
  spans_s <- vapply(sprintf("%.12gs", latencies_s), USE.NAMES = FALSE, function(latency) {
    planted_prediction(campaign, words, ..., latency = latency)$span_s
  }, 1)
  (spans_s / explained$span_s - 1) / smpizoo:::TOLERATED_COSTS[costs]
}

# Runs in a copy of an explanation, once its figures are drawn. It points at the middle of rank 1's
# row, and then zooms into the second quarter of the run.
EXPLANATION_VISIT <- '<script type="module">
  const all = (selector) => [...document.querySelectorAll(selector)];
  const found = { errors: [] };
  addEventListener("error", (event) => found.errors.push(event.message));
  while (all("figure.timeline:not(.drawn), figure.matrix:not(.drawn)").length) {
    await new Response("").text();
  }
  const canvas = all(".timeline canvas")[0];
  const ranks = JSON.parse(all(".timeline script")[0].textContent).nodes.length;
  const box = canvas.getBoundingClientRect();
  const point = (type, x, y) => canvas.dispatchEvent(new PointerEvent(type, {
    clientX: box.left + 54 + x * (box.width - 60), clientY: box.top + 6 + y * (box.height - 30),
    pointerId: 1
  }));
  const view = () => (dispatchEvent(new Event("resize")), all("output")[0].value);
  const colours = (drawn) => new Set(new Uint32Array(
    drawn.getContext("2d").getImageData(60, 10, 100, 40).data.buffer
  )).size;
  found.tips = [0.5, 1.5].map((rank) => {
    point("pointermove", 0.55, rank / ranks);
    return all(".tip")[0].textContent;
  });
  found.views = [view()];
  found.colours = all("canvas").map(colours);
  for (const [type, x] of [["down", 0.25], ["move", 0.5], ["up", 0.5]]) {
    point("pointer" + type, x, 0.5);
  }
  found.views.push(view());
  for (const name of ["Single calls", "Whole run"]) {
    all("button").find((button) => button.textContent === name).click();
    found.views.push(view());
  }
  found.text = document.body.innerText;
  found.headings = all("h2, h3").map((node) => node.innerText);
  found.tags = [...new Set(all("main *").map((node) => node.localName))];
  found.loads = performance.getEntriesByType("resource").length;
  found.overflows = document.documentElement.scrollWidth > innerWidth;
  document.body.textContent = JSON.stringify(found);
</script>'

# What must hold of every explanation. Returns what the visit found.
expect_sound_explanation <- function(path, ...) {
  page <- open_page(path, ..., inspection = EXPLANATION_VISIT)
  testthat::expect_lt(file.size(path), 10e6)
  testthat::expect_length(page$errors, 0)
  testthat::expect_identical(page$loads, 0L)
  testthat::expect_false(page$overflows)
  testthat::expect_no_match(page$text, "\\b(NULL|NaN?|NA|Inf|undefined)\\b|&#")
  invisible(page)
}
