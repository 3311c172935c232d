# Opens a page in Chromium, which can resolve no host name, and says what a reader gets.

# Runs in a copy of the page, once that has loaded.
INSPECTION <- '<script id="inspector">addEventListener("load", () => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const texts = (selector) => all(selector).map((node) => node.innerText);
  const found = {
    title: document.title,
    text: document.body.innerText,
    tags: [...new Set(all("main *").map((node) => node.localName))],
    scripts: all("script").length - 1,
    addresses: all("[src], [href]")
      .map((node) => node.getAttribute("src") ?? node.getAttribute("href"))
      .filter((address) => !/^(data:|#)/.test(address))
      .concat(performance.getEntriesByType("resource").map((entry) => entry.name)),
    dead_links: all("nav a").filter((a) => !document.getElementById(a.hash.slice(1))).length,
    headings: texts("h2"),
    section_lengths: all("h2").map((h) => h.parentNode.innerText.length - h.innerText.length),
    image_widths: all("img").map((image) => image.naturalWidth),
    captions: texts("figcaption"),
    verdict: texts(".verdict"),
    numbers: texts(".numbers dd"),
    code: texts("pre.copy"),
    code_bottom: all("pre.copy").map((node) => node.getBoundingClientRect().bottom),
    overflows: document.documentElement.scrollWidth > innerWidth
  };
  document.body.textContent = JSON.stringify(found);
});</script>'

open_page <- function(path, width = 1280, inspection = INSPECTION) {
  testthat::skip_if_not(nzchar(Sys.which("chromium")), "needs chromium on the PATH")
  copy <- scratch("page.html")
  file.copy(path, copy)
  cat(inspection, file = copy, append = TRUE)
  shown <- succeed(run_program(c(
    "chromium", "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
    "--disable-background-networking", "--disable-component-update", "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND", paste0("--user-data-dir=", scratch("profile")),
    if (Sys.info()[["effective_user"]] == "root") "--no-sandbox",
    sprintf("--window-size=%d,900", width), "--virtual-time-budget=10000", "--dump-dom",
    paste0("file://", copy)
  )))
  body <- xml2::xml_find_first(xml2::read_html(charToRaw(shown$stdout), "UTF-8"), "//body")
  jsonlite::parse_json(xml2::xml_text(body), simplifyVector = TRUE)
}

# What must hold of every page. Returns it, as from open_page().
expect_sound_page <- function(path, ...) {
  page <- open_page(path, ...)
  testthat::expect_lt(file.size(path), 5e6)
  testthat::expect_length(page$addresses, 0)
  testthat::expect_identical(c(page$scripts, page$dead_links), c(0L, 0L))
  testthat::expect_false(page$overflows)
  testthat::expect_true(all(page$section_lengths > 40))
  testthat::expect_true(all(page$image_widths >= 800))
  testthat::expect_identical(sum(nchar(page$captions) > 30), length(page$image_widths))
  testthat::expect_no_match(page$text, "could not be drawn|\\bNULL\\b|\\bNaN?\\b|\\bNA\\b|&#")
  invisible(page)
}

# Makes a campaign's page, and returns its path.
report_of <- function(campaign, ...) {
  succeed(smpi_zoo("report", campaign, ...))
  file.path(campaign, "report.html")
}

LAST_SECTIONS <- c("Topology", "Predicted against measured", "How the campaign was taken")

# An smpirun that fails comes first on the PATH.
without_simgrid <- function() {
  folder <- scratch("bin")
  dir.create(folder)
  file.symlink(Sys.which("false"), file.path(folder, "smpirun"))
  c(PATH = paste(folder, Sys.getenv("PATH"), sep = ":"))
}
