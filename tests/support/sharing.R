# The rate, in bytes a second, that SimGrid gives each of several simultaneous flows on a folder's
# platform. `hosts` holds a source and a destination for each flow in turn.
simulated_rates <- local({
  program <- NULL
  function(folder, hosts, size_bytes = 4e6) {
    if (is.null(program)) program <<- compile("flows.c", "smpicc")
    placed <- scratch("placed")
    dir.create(placed)
    file.copy(file.path(folder, "platform.xml"), placed)
    writeLines(hosts, file.path(placed, "hostfile"))
    words <- c(program, sprintf("%.0f", size_bytes), seq_along(hosts) - 1)
    printed <- succeed(simulate_on(placed, words, length(hosts)))$stdout
    size_bytes / scan(text = printed, quiet = TRUE)
  }
})

# Measures on the testbed and fits. Returns the campaign's folder.
testbed_campaign <- function(testbed, options = character(), command = "smpi-zoo") {
  campaign <- scratch()
  succeed(on_testbed(testbed, c(command, "measure", "-o", campaign, options), timeout_s = 200))
  succeed(smpi_zoo("fit", campaign))
  campaign
}

read_result <- function(campaign, name) utils::read.csv(file.path(campaign, name))

# What tbf lets through of a rate in Mbit/s, in bytes of TCP payload a second.
goodput <- function(mbit_per_s) mbit_per_s * 1e6 / 8 * 1448 / 1514
