# Each measured parameter of a four-node platform, times 4 and over 4.

folder <- released("campaign")
succeed(smpi_zoo("fit", folder))
campaign <- smpizoo::read_campaign(folder)
exported <- file.path(folder, "platform.xml")

# This machine keeps the speed that the fit found. In truth that moves by half within seconds.
validate_steadily <- function(platform) {
  speed <- xml2::xml_find_first(xml2::read_xml(exported), "//prop[@id='smpi/host-speed']/@value")
  steady <- list(
    processor = smpizoo:::own_processor(),
    flops_per_s = as.numeric(sub("f$", "", xml2::xml_text(speed)))
  )
  timed <- smpizoo:::time_simulator
  utils::assignInNamespace("time_simulator", \(node) steady, "smpizoo")
  on.exit(utils::assignInNamespace("time_simulator", timed, "smpizoo"))
  smpizoo::validate(campaign, platform = platform)
}

true <- validate_steadily(exported)

# Samples of one size may fall on either side of a breakpoint, so the zoo counts by a few in a row.
largest_change <- function(validation) {
  change <- function(table) abs(log(validation[[table]]$simulated_s / true[[table]]$simulated_s))
  inside <- log1p(validation$inside$bias) - log1p(true$inside$bias)
  others <- lapply(c("flows", "speed", "calls"), change)
  is_judged <- true$patterns$verdict != "unjudged"
  zoo <- stats::runmed(change("replayed"), 7)
  exp(max(zoo, abs(inside), unlist(others), change("patterns")[is_judged]))
}

# One faster link is hidden behind its peer's, and small messages spend their time in overheads.
may_change_little <- function(name, factor) {
  grepl("latency|lat-factor", name) || (grepl("^node. bandwidth", name) && factor > 1)
}

test_that("the true platform is not bad", {
  expect_identical(true$verdict, "usable")
})

parameters <- measured_parameters()
for (name in names(parameters)) {
  for (factor in c(4, 1 / 4)) {
    test_that(sprintf("%s times %g is bad and named, if it doubles a time", name, factor), {
      validation <- validate_steadily(mutate_platform(folder, parameters[[name]], factor))
      if (largest_change(validation) < 2) {
        expect_true(may_change_little(name, factor))
      } else {
        expect_identical(validation$verdict, "bad")
        reasons <- utils::head(smpizoo::caveats(validation), 2)
        expect_match(reasons, parameters[[name]]$part, all = FALSE)
      }
    })
  }
}
