# Scores fits of public measurements with the independent judge of ../shared.

# In percent: what a plain optimal segmentation reaches, according to the judge's README.
REFERENCE_ERRORS <- data.frame(
  row.names = c("graphene", "grvingt", "sirocco", "stampede", "taurus", "taurus-loopback"),
  pingpong = c(8.9, 1.4, 1.8, 0.4, 17.6, 0.9),
  overall = c(8.9, 10.9, 6.1, 12.8, 8.6, 25.7)
)

# Fits every other size. Returns the `campaign`, and its errors in percent on the other sizes.
judged_fit <- function(cluster) {
  judge <- shared_path("judge", "judge")
  data <- file.path(shared_path("data", "clusters", cluster), cluster)
  training <- scratch(cluster)
  campaign <- scratch()
  succeed(run_program(c(judge, "split", data, training)))
  succeed(smpi_zoo("fit", training, "-o", campaign))
  score <- jsonlite::parse_json(succeed(run_program(c(judge, "score", data, campaign)))$stdout)
  data.frame(campaign, pingpong = 100 * score$pingpong$error, overall = 100 * score$overall)
}
