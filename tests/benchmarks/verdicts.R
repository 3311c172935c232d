# A true platform must not be bad: five fresh campaigns on each path, as `smpi-zoo run` takes them.

TESTBEDS <- list(
  "shared memory" = NULL, "unshaped TCP" = character(), "200 Mbit/s" = c("--rate", "200mbit")
)

# Whether `simulate` and the plain file are bad. A bad verdict prints its first reason.
are_bad <- function(testbed) {
  folder <- scratch()
  words <- c("smpi-zoo", "measure", "-o", folder)
  succeed(if (is.null(testbed)) run_program(words) else on_testbed(testbed, words))
  succeed(smpi_zoo("fit", folder))
  campaign <- smpizoo::read_campaign(folder)
  validations <- list(
    campaign = smpizoo::validate(campaign),
    file = smpizoo::validate(campaign, platform = file.path(folder, "platform.xml"))
  )
  vapply(names(validations), function(name) {
    validation <- validations[[name]]
    is_bad <- validation$verdict == "bad"
    reason <- if (is_bad) smpizoo::caveats(validation)[1]
    cat(sprintf("    %s: %s", name, validation$verdict), reason, "\n")
    is_bad
  }, TRUE)
}

for (path in names(TESTBEDS)) {
  bad <- rowSums(replicate(5, are_bad(TESTBEDS[[path]])))
  figure(paste0(path, ": bad verdicts among five campaigns"), bad[["campaign"]], at_most = 0)
  figure(paste0(path, ": the same for platform.xml alone"), bad[["file"]], at_most = 0)
}
