check_command <- function() {
  list(
    usage = "FILE [options]",
    description = paste(
      "Finds faults in an SMPI configuration, and prints the times that it really gives. FILE is a",
      "\nplatform, a <config>, a list of options, a script, or a campaign. Exits with 1 on a fault."
    ),
    options = list(
      option("--platform", "FILE", "the platform that FILE's flags go with"),
      option("--hostfile", "FILE", "check the route between its first two different hosts")
    ),
    inputs = c(1, 1),
    run = run_check
  )
}

run_check <- function(path, options) {
  check <- check_configuration(path, options[["platform"]], options[["hostfile"]])
  print(check)
  as.integer("fault" %in% check$findings$severity)
}
