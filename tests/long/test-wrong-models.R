# Live on the testbed: each of these once gave a wrong model that was called usable.

test_alone("at 5 Mbit/s, 30 s give the link's rate, and 5 s a refusal that names a better budget", {
  expect_rate(testbed_campaign(c("--rate", "5mbit")), c("node1", "node2"), 5, 0.15)
  short <- c("smpi-zoo", "run", "--budget", 5, "-o", scratch())
  expect_refusal(on_testbed(c("--rate", "5mbit"), short), "too short .* --budget ([3-9]|\\d\\d+)0")
})

test_alone("--max-size leaves larger messages the link's rate, and the verdict says so", {
  campaign <- testbed_campaign(c("--rate", "200mbit"), c("--budget", 6, "--max-size", "16KiB"))
  expect_rate(campaign, c("node1", "node2"), 200, 0.15)
  expect_verdict_names(campaign, "no ping-pong above .* Raise --max-size", c("usable", "bad"))
})

test_alone("lost packets make the verdict bad, and are named", {
  campaign <- testbed_campaign(c("--loss", 0.1), c("--budget", 12))
  expect_verdict_names(campaign, "as when packets are lost", "bad")
})

test_alone("both directions of an uneven link come back", {
  uneven <- c("--rate", "200mbit", "--rate", "node2:in=100mbit")
  campaign <- testbed_campaign(uneven, c("--budget", 20))
  expect_rate(campaign, c("node1", "node2"), 100, 0.15)
  expect_rate(campaign, c("node2", "node1"), 200, 0.15)
})

test_alone("a rate that halves during the run makes the verdict bad, and is named", {
  folder <- scratch()
  slower <- "rate 100mbit burst 16k limit 4m"
  succeed(testbed_script(c("--rate", "200mbit"), c(
    "smpi-zoo measure --budget 10 -o halved & sleep 6",
    sprintf("on-node node%d tc qdisc change dev eth0 root tbf %s", 1:2, slower),
    "wait $!"
  ), folder))
  succeed(smpi_zoo("fit", file.path(folder, "halved")))
  expect_verdict_names(file.path(folder, "halved"), "the rate changed during the run", "bad")
})
