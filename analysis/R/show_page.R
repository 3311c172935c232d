# From an R Markdown notebook to one self-contained page, on which users' text stays text.

page_file <- function(name) system.file("page", name, package = "smpizoo", mustWork = TRUE)

# One line of valid UTF-8 for each value.
plain_text <- function(text) {
  text <- iconv(gsub("[\001-\037]", " ", text, useBytes = TRUE), "UTF-8", "UTF-8", sub = "?")
  replace(text, is.na(text), "-")
}

# For Markdown, in which a character reference means its character and nothing more.
escape_text <- function(text) {
  vapply(plain_text(text), function(string) {
    codes <- utf8ToInt(string)
    characters <- intToUtf8(codes, multiple = TRUE)
    is_plain <- characters %in% c(letters, LETTERS, 0:9, " ")
    paste(ifelse(is_plain, characters, sprintf("&#%d;", codes)), collapse = "")
  }, "", USE.NAMES = FALSE)
}

cell_text <- function(value) {
  if (is.numeric(value)) value <- format(value, digits = 3, scientific = FALSE, trim = TRUE)
  as.character(value)
}

inline_text <- function(value) {
  if (inherits(value, "knit_asis")) {
    return(paste(value, collapse = ""))
  }
  paste(escape_text(cell_text(value)), collapse = ", ")
}

markdown_block <- function(lines) knitr::asis_output(paste(c("\n", lines, "\n"), collapse = "\n"))

# Tags of htmltools, which pandoc passes on untouched. No run of backticks in them ends the fence.
html_block <- function(...) {
  html <- as.character(htmltools::tagList(...))
  fence <- strrep("`", max(2, attr(gregexpr("`+", html)[[1]], "match.length")) + 1)
  markdown_block(c(paste0(fence, "{=html}"), html, fence))
}

# An element for each string.
text_tags <- function(name, text, ...) {
  lapply(plain_text(text), htmltools::tags[[name]], ...)
}

list_tag <- function(text) if (length(text)) htmltools::tags$ul(text_tags("li", text))

joined_lines <- function(text) paste(plain_text(text), collapse = "\n")

# The parts of a page follow. Each is Markdown that knitr prints as it is, and is empty without
# content.

page_join <- function(...) markdown_block(unlist(list(...)))

page_heading <- function(text, level = 2) {
  markdown_block(paste(strrep("#", level), escape_text(text)))
}

page_text <- function(text) html_block(text_tags("p", text))

page_list <- function(text) html_block(list_tag(text))

page_code <- function(text) {
  code <- htmltools::code(joined_lines(text), .noWS = "outside")
  html_block(htmltools::pre(code, class = "copy"))
}

page_details <- function(title, text) {
  html_block(htmltools::tags$details(
    text_tags("summary", title), htmltools::pre(joined_lines(text))
  ))
}

numbers_tag <- function(values, labels) {
  cards <- Map(htmltools::div, text_tags("dt", labels), text_tags("dd", values))
  htmltools::tags$dl(cards, class = "numbers")
}

page_numbers <- function(values, labels) html_block(numbers_tag(values, labels))

# A column may be a list of tags.
table_tag <- function(table, left = names(table)[1], caption = NULL) {
  sides <- ifelse(names(table) %in% left, "left", "right")
  tags <- htmltools::tags
  row_tag <- function(cell, contents) tags$tr(unname(Map(cell, contents, class = sides)))
  cells <- do.call(cbind, lapply(table, function(column) {
    if (is.list(column)) column else as.list(plain_text(cell_text(column)))
  }))
  tags$div(class = "table", tags$table(
    text_tags("caption", caption), tags$thead(row_tag(tags$th, plain_text(names(table)))),
    tags$tbody(lapply(seq_len(nrow(cells)), function(row) row_tag(tags$td, cells[row, ])))
  ))
}

page_table <- function(table, left = names(table)[1], caption = NULL) {
  if (length(table[[1]])) html_block(table_tag(table, left, caption)) else page_join()
}

page_figure <- function(plot, caption = plot$labels$caption, height = figure_height(plot)) {
  if (is.null(plot)) {
    return(page_join())
  }
  caption <- plain_text(caption %||% "")
  image <- tempfile(fileext = ".png")
  on.exit(unlink(image))
  # One figure that odd data breaks must not cost the page.
  or_caution(
    save_plot(plot + ggplot2::labs(caption = NULL), image, height = height),
    "a figure is left out"
  )
  if (!file.exists(image)) {
    return(page_text(paste("This figure could not be drawn:", caption)))
  }
  html_block(htmltools::tags$figure(
    htmltools::img(src = knitr::image_uri(image), alt = caption), text_tags("figcaption", caption)
  ))
}

figure_height <- function(plot) if (inherits(plot$facet, "FacetNull")) 4.2 else 6.2

page_section <- function(title, parts) if (length(parts)) page_join(page_heading(title), parts)

# `answers` is a list of list(question, sentence, figure). NULL without one.
page_answers <- function(answers, introduction) {
  if (length(answers)) {
    page_join(page_text(introduction), lapply(answers, function(answer) {
      list(page_heading(answer$question, 3), page_text(answer$sentence), page_figure(answer$figure))
    }))
  }
}

# What a notebook shows for the value of a chunk.
chunk_value <- function(x, ...) {
  if (inherits(x, "ggplot")) {
    page_figure(x)
  } else if (is.data.frame(x)) {
    page_table(x)
  } else if (is.character(x) && !is.object(x)) {
    page_text(x)
  } else {
    knitr::knit_print(x, ...)
  }
}

require_renderer <- function() {
  if (!requireNamespace("rmarkdown", quietly = TRUE) || !rmarkdown::pandoc_available()) {
    refuse("a page needs pandoc and R's rmarkdown (Debian: pandoc r-cran-rmarkdown)")
  }
}

# The notebook's code runs in `folder`, and sees the variables of `envir`.
render_page <- function(notebook, output, folder = dirname(output),
                        envir = new.env(parent = globalenv())) {
  require_renderer()
  require_file(notebook)
  # rmarkdown writes beside its input, and hands paths to a shell: so it works on a copy.
  work <- tempfile("page")
  create_folder(work)
  on.exit(unlink(work, recursive = TRUE))
  file.copy(notebook, work, copy.mode = FALSE)
  file.symlink(normalizePath(folder), file.path(work, "folder"))
  page <- tryCatch(
    rmarkdown::render(
      file.path(work, basename(notebook)),
      output_file = "page.html", output_options = list(pandoc_args = "--resource-path=.:folder"),
      knit_root_dir = normalizePath(folder), envir = envir, quiet = TRUE
    ),
    error = function(condition) {
      refuse("cannot render %s: %s", notebook, conditionMessage(condition))
    }
  )
  write_atomically(output, function(draft) file.copy(page, draft))
}
