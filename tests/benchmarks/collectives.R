# Calibrated collectives: planted in SimGrid, and real, against samples that the fit did not use.

found <- recover_full_nodes()
for (name in names(found$rates)) {
  figure(paste("planted:", name, "error"), 100 * abs(found$rates[[name]]), "%", at_most = 5)
}
errors <- tapply(abs(found$cells$error), found$cells$operation, mean)
figure("planted: worst collective's mean error on 32 x 8", 100 * max(errors), "%", at_most = 10)

commands <- c(MPICH = "smpi-zoo", "Open MPI" = open_mpi_command())
networks <- list(
  "shared memory" = NULL, TCP = c("--nodes", 2), "200 Mbit/s" = c("--nodes", 4, "--rate", "200mbit")
)
for (library in names(commands)) {
  for (network in names(networks)) {
    campaign <- scratch()
    words <- c(commands[[library]], "measure", "--only", "zoo,jumbo", "-o", campaign)
    testbed <- networks[[network]]
    succeed(if (is.null(testbed)) run_program(words) else on_testbed(testbed, words))
    errors <- held_out_collectives(campaign, from_bytes = if (length(testbed) > 2) 2e5 else 0)
    name <- sprintf("%s, %s: worst collective (%s)", library, network, names(which.max(errors)))
    figure(name, 100 * max(errors), "%", at_most = 15)
  }
}
