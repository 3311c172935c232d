# The tutorial, as its page has it: the verdicts of its calibrations, and its prediction's error.
folder <- linked_repository()
for (command in page_commands("docs/guide/tutorial.md")) {
  result <- run_page_command(command, folder)
  for (campaign in calibrated_folder(command)) {
    figure(paste("bad verdicts of", campaign), sum(result$status != 0), at_most = 0)
  }
  if (grepl("--against results/real", command)) {
    error <- printed_number(succeed(result), "Error: \\K[-+0-9.]+(?=%)")
    figure("error of the tutorial's prediction", abs(error), "%", at_most = 20)
  }
}
