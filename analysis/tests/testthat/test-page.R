rendered <- function(body, variables = list()) {
  skip_if_not(rmarkdown::pandoc_available(), "needs pandoc")
  folder <- file.path(tempfile(), "a 'b' $(c) <d>:")
  dir.create(folder, recursive = TRUE)
  notebook <- file.path(folder, "notes.Rmd")
  writeLines(c("---", "title: Notes", "output: smpizoo::page_format", "---", body), notebook)
  page <- file.path(folder, "notes.html")
  render_page(notebook, page, envir = list2env(variables, parent = asNamespace("smpizoo")))
  expect_setequal(list.files(folder, all.files = TRUE, no.. = TRUE), c("notes.Rmd", "notes.html"))
  xml2::read_html(readBin(page, "raw", file.size(page)))
}

texts <- function(page, path) gsub("\\s", " ", xml2::xml_text(xml2::xml_find_all(page, path)))

test_that("any text comes out of every part as it went in", {
  set.seed(1)
  tokens <- c(
    "<b>", "</td>", "<script>", "*", "_", "`", "```", "`r 1`", "$", "\\", "|", "&amp;", "\"", "'",
    "--", "[a](b)", "![](c)", "# ", "@x", "~", "^", "\u00e9", "\u8282", "node", "{.x}", "<!--"
  )
  text <- replicate(40, paste0(paste(sample(tokens, 8, replace = TRUE), collapse = ""), "."))
  page <- rendered(variables = list(text = text), c(
    "::: inline", sprintf("`r text[%d]`\n", seq_along(text)), ":::", "```{r}",
    "page_join(page_heading(text, 3), page_list(text), lapply(text, page_code))",
    "page_numbers(text, text)", "data.frame(a = text)", "```",
    "::: chunk", "```{r}", "text", "```", ":::"
  ))
  paragraphs <- sprintf("//div[@class='%s']/p", c("inline", "chunk"))
  for (path in c(paragraphs, "//h3", "//main//li", "//code", "//td", "//dd")) {
    expect_identical(texts(page, path), text, label = path)
  }
  expect_length(xml2::xml_find_all(page, "//script | //b | //img | //main//a"), 0)
})

test_that("bytes that are no UTF-8, and missing values, are shown", {
  expect_identical(escape_text(c("a\xffb\nc", NA)), c("a&#63;b c", "&#45;"))
})

test_that("an answer gets a heading, its sentence, and its figure with the caption below", {
  figure <- ggplot2::ggplot() + ggplot2::labs(caption = "See \"this\".")
  answers <- list(
    list(question = "Why?", sentence = "Because.", figure = figure),
    list(question = "How?", sentence = "So.", figure = NULL)
  )
  body <- c("```{r}", "page_answers(answers, 'Two answers.')", "```")
  page <- rendered(body, list(answers = answers))
  expect_identical(texts(page, "//h3"), c("Why?", "How?"))
  expect_identical(texts(page, "//figcaption | //img/@alt"), rep("See \"this\".", 2))
  expect_match(texts(page, "//img/@src"), "^data:image/png;base64,")
})

test_that("an error in a notebook names the notebook and the cause", {
  skip_if_not(rmarkdown::pandoc_available(), "needs pandoc")
  expect_error(
    suppressMessages(rendered(c("```{r}", "stop('no luck')", "```"))),
    "cannot render .*notes.Rmd: no luck",
    class = "smpizoo_error"
  )
})
