# The time to write a platform of 10,000 nodes, and for SimGrid to load it and send across it.

leaves <- 250
slurm <- written_file(
  "topology.conf",
  sprintf("SwitchName=leaf%d Nodes=n[%05d-%05d]", 1:leaves, 1:leaves * 40 - 39, 1:leaves * 40),
  sprintf("SwitchName=pod%d Switches=leaf[%d-%d]", 1:10, 1:10 * 25 - 24, 1:10 * 25),
  "SwitchName=core Switches=pod[1-10]"
)
machines <- list(
  "Slurm's tree" = c("--topology", slurm), "one switch" = c("--nodes", 10000),
  "fat tree" = c("--fat-tree", "10x25x40", "--oversubscription", 4),
  dragonfly = c("--dragonfly", "10x5x20x10"), torus = c("--torus", "20x20x25")
)
invisible(simulated_rates(fit_machine(), c("node-1", "node-2"))) # builds the program
for (name in names(machines)) {
  seconds <- elapsed_s({
    folder <- fit_machine(machines[[name]])
    simulated_rates(folder, readLines(file.path(folder, "hostfile"))[c(1, 10000)])
  })
  figure(sprintf("10,000 nodes, %s: fitted, written and loaded", name), seconds, "s", at_most = 5)
}
