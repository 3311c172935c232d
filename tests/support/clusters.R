# Scores fits of public measurements with the independent judge of ../shared.

# In percent: what a plain optimal segmentation reaches, according to the judge's README.
REFERENCE_ERRORS <- data.frame(
  row.names = c("graphene", "grvingt", "sirocco", "stampede", "taurus", "taurus-loopback"),
  pingpong = c(8.9, 1.4, 1.8, 0.4, 17.6, 0.9),
  overall = c(8.9, 10.9, 6.1, 12.8, 8.6, 25.7)
)

# The reference lets flows beat the link. Sirocco's medium sends return long before the wire has
# carried them, and SMPI's tables must add the two: this is what paying the wire first costs there.
WIRE_FIRST_COST <- list(pingpong = 0, overall = 3.1 * (rownames(REFERENCE_ERRORS) == "sirocco"))

# The rows of the longest table in a folder's platforms.
most_rows <- function(folder) {
  lines <- unlist(lapply(file.path(folder, c("platform.xml", "platform-s4u.xml")), readLines))
  max(lengths(strsplit(grep("<prop ", lines, value = TRUE), ";")))
}

# Fits every other size. Returns the `campaign`, its errors in percent on the other sizes, and the
# `rows` of its longest table.
judged_fit <- function(cluster) {
  judge <- shared_path("judge", "judge")
  data <- file.path(shared_path("data", "clusters", cluster), cluster)
  training <- scratch(cluster)
  campaign <- scratch()
  succeed(run_program(c(judge, "split", data, training)))
  succeed(smpi_zoo("fit", training, "-o", campaign))
  score <- jsonlite::parse_json(succeed(run_program(c(judge, "score", data, campaign)))$stdout)
  data.frame(
    campaign,
    pingpong = 100 * score$pingpong$error, overall = 100 * score$overall, rows = most_rows(campaign)
  )
}

# Fits a cluster for 16 nodes. Returns its link's rate against the `best` one that a ping-pong's
# size reached, and the most that an incast, a fan-out or an all-to-all moves through it, against
# its rate.
crowded_link <- function(cluster, size_bytes) {
  campaign <- scratch()
  succeed(smpi_zoo("fit", shared_path("data", "clusters", cluster), "--nodes", 16, "-o", campaign))
  link <- xml2::xml_find_first(xml2::read_xml(file.path(campaign, "platform.xml")), "//link")
  link_rate <- as.numeric(sub("Bps", "", xml2::xml_attr(link, "bandwidth")))
  words <- c(compile("crowds.c", "smpicc"), sprintf("%.0f", size_bytes))
  rates <- scan(text = succeed(simulate_on(campaign, words, 16))$stdout, quiet = TRUE)
  stopifnot(length(rates) == 3 * length(size_bytes))
  samples <- subset(
    utils::read.csv(file.path(campaign, "zoo.csv")), operation == "pingpong" & size_bytes > 0
  )
  # Neighbouring sizes together, since the best of many single samples is mostly luck.
  measured <- tapply(
    2 * samples$size_bytes / samples$duration_s, round(10 * log10(samples$size_bytes)), median
  )
  data.frame(best = link_rate / max(measured), most = max(rates) / link_rate)
}
