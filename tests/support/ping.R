# Reading ping's results, and checking them with tcpdump and pj_dump.

summary_of <- function(campaign) utils::read.csv(file.path(campaign, "ping-summary.csv"))
findings_of <- function(campaign) jsonlite::read_json(file.path(campaign, "ping.json"))
ping_metadata <- function(campaign) as.list(read.dcf(file.path(campaign, "ping.meta"))[1, ])

# Every packet as tcpdump prints it, with times from the campaign's epoch.
dump_packets <- function(capture, campaign) {
  dump <- succeed(run_program(c("tcpdump", "-nq", "-tt", "--nano", "-r", capture, "tcp")))
  found <- utils::strcapture(
    "^(\\d+)([.]\\d+) .*IP [0-9.]+[.](\\d+) > [0-9.]+[.](\\d+): tcp (\\d+)",
    strsplit(dump$stdout, "\n")[[1]],
    data.frame(whole_s = 0, part_s = 0, from = 0, to = 0, bytes = 0),
    perl = TRUE
  )
  found$time_s <- found$whole_s - as.numeric(ping_metadata(campaign)$`Epoch-Seconds`) + found$part_s
  found
}

# Counted by time, not by sequence number as the product does: the data packets between a series'
# first send and the reply that ends it. In the order of the summary's rows.
tcpdump_counts <- function(capture, campaign, only_captured) {
  packets <- dump_packets(capture, campaign)
  ports <- as.numeric(strsplit(ping_metadata(campaign)$`TCP-Ports`, ", ")[[1]])
  packets <- packets[packets$bytes > 0, ]
  sent_s <- packets$time_s[packets$from == ports[1] & packets$to == ports[2]]
  replies_s <- packets$time_s[packets$from == ports[2] & packets$to == ports[1]]
  series <- utils::read.csv(file.path(campaign, "ping-series.csv"))
  messages <- utils::read.csv(file.path(campaign, "ping.csv"))
  series$start_s <- messages$send_start_s[match(series$series, messages$series)] +
    series$wall_offset_s
  series <- series[series$kind == "grid" & (series$captured == "yes" | !only_captured), ]
  series$packets <- vapply(series$start_s, function(start_s) {
    sum(sent_s > start_s & sent_s < min(replies_s[replies_s > start_s]))
  }, 1)
  stats::aggregate(packets ~ sleep_latencies + size_bytes, series, sum)$packets
}

expect_readable_traces <- function(campaign, link_types) {
  for (name in c("ping-mice.paje", "ping-cats.paje")) {
    dump <- succeed(run_program(c("pj_dump", file.path(campaign, name))))
    lines <- strsplit(dump$stdout, "\n")[[1]]
    field <- function(kind, number) {
      vapply(strsplit(lines[startsWith(lines, kind)], ", "), `[`, "", number)
    }
    expect_setequal(field("Container", 7), c("0", "rank-0", "rank-1"))
    expect_setequal(field("State", 8), c("send", "sleep", "receive"))
    expect_setequal(field("Link", 3), link_types)
  }
}

# Measures on the testbed while tcpdump writes all.pcap beside the campaign.
measure_beside_tcpdump <- function(options, env = character(), before = NULL, interface = "eth0") {
  folder <- scratch("testbed")
  succeed(testbed_script(character(), c(
    before,
    paste("tcpdump -s128 -B32768 --nano --immediate-mode -i", interface, "-w - >all.pcap 2>log &"),
    "until grep -qs listening log; do kill -0 $!; sleep 0.05; done",
    paste("smpi-zoo measure -o campaign", options), "kill -TERM $! && wait $!"
  ), folder, env = env))
  file.path(folder, "campaign")
}
