# Predictions at scale: four supercomputers, and the speed on 1024 ranks. About 10 minutes.

judge <- shared_path("judge", "scale")
zoo <- file.path(BUILD, "bin", "smpi-zoo")
numbers <- function(text, pattern) {
  as.numeric(regmatches(text, gregexpr(pattern, text, perl = TRUE))[[1]])
}

errors <- vapply(list.files(shared_path("data", "scale")), function(system) {
  folder <- shared_path("data", "scale", system)
  per_node <- min(smpizoo:::read_benchmark_tables(file.path(folder, "large"))$ranks) / 8
  fit_s <- elapsed_s(succeed(
    smpi_zoo("fit", file.path(folder, "small"), "--table-ranks-per-node", per_node, "-o", scratch())
  ))
  figure(paste0(system, ": fit"), fit_s, "s", at_most = 60)
  logs <- vapply(c(8, 16), function(nodes) {
    said <- succeed(run_program(c(judge, zoo, folder, "--nodes", nodes), timeout_s = 900))$stdout
    slowest_s <- max(numbers(said, "(?<=simulated in )[0-9.]+"))
    name <- sprintf("%s: slowest line at %d nodes", system, nodes)
    figure(name, slowest_s, "s", at_most = if (nodes == 8) 15 else 120)
    mean(abs(log1p(numbers(said, "(?<= B )[-+][0-9]+") / 100)))
  }, 1)
  figure(paste0(system, ": typical error at 8 nodes"), 100 * expm1(logs[1]), "%")
  figure(paste0(system, ": at 8 and 16 nodes"), 100 * expm1(mean(logs)), "%", at_most = 32)
  100 * expm1(c(logs[1], mean(logs)))
}, numeric(2))
figure("mean typical error at 8 nodes", mean(errors[1, ]), "%", at_most = 16)
figure("mean typical error at 8 and 16 nodes", mean(errors[2, ]), "%", at_most = 24)

loops <- scratch("loops")
succeed(run_program(c("smpicc", "-O1", shared_path("judge", "loops.c"), "-o", loops)))
plain <- dirname(scratch())
writeLines(c(
  '<?xml version="1.0"?>', '<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">',
  '<platform version="4.1"><cluster id="plain" prefix="n" suffix="" radical="1-64" speed="1Gf"',
  'core="16" bw="25MBps" lat="6us" loopback_bw="10GBps" loopback_lat="0.3us"/></platform>'
), file.path(plain, "platform.xml"))
writeLines(rep(paste0("n", 1:64), each = 16), file.path(plain, "hostfile"))
times_s <- rowSums(vapply(c("Sendrecv", "Allreduce"), function(operation) {
  words <- c(loops, operation, 8, 2048, 524288)
  c(
    elapsed_s(succeed(simulate_on(plain, words, 1024, "--cfg=smpi/allreduce:rdb"))),
    elapsed_s(succeed(smpi_zoo(
      "simulate", file.path(ROOT, "results", "example"), "--nodes", 64, "--ranks-per-node", 16,
      "--cfg=smpi/simulate-computation:no", "--", words,
      timeout_s = 600
    )))
  )
}, numeric(2)))
figure("two loops on 64 x 16 ranks: plain cluster", times_s[1], "s")
figure("two loops on 64 x 16 ranks: simulate", times_s[2], "s", at_most = round(times_s[1], 1))
