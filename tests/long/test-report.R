test_alone("a campaign of one experiment has no empty section", {
  for (only in c("Ping", "Jumbo")) {
    campaign <- scratch()
    succeed(smpi_zoo("measure", "--only", tolower(only), "--budget", 2, "-o", campaign))
    page <- expect_sound_page(report_of(campaign))
    expect_identical(page$headings, c(only, "How the campaign was taken"))
    expect_match(page$verdict, "^No platform")
    expect_gt(length(page$image_widths), 0)
  }
})
