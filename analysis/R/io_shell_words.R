# The words of a shell script, as far as they can be known without running it.

MOST_SHELL_WORDS <- 1e5

SHELL_QUOTED <- "\"(?:[^\"\\\\]|\\\\(?s:.))*+\"|'[^'\\n]*+'"
SHELL_COMMAND <- "[$][(](?:[^()\\n]|[(][^()\\n]*[)])*+[)]|`[^`\\n]*`"
# A semicolon before a digit is kept in its word, where a table's author meant it to be.
SHELL_WORD <- sprintf(
  "(?:%s|%s|\\\\.|;(?=[0-9])|[^\\s;&|()\\\\])++", SHELL_QUOTED, SHELL_COMMAND
)
SHELL_ARRAY <- "\\w+[+]?=[(][^()]*[)]"
SHELL_TOKEN <- paste("#.*", "\\\\\\r?\\n", SHELL_ARRAY, SHELL_WORD, "[\\n;&|]", sep = "|")
SHELL_VARIABLE <- "[$](\\w+|[{]\\w+(\\[[@*]\\])?[}]|[(]\\w+[)])"
SHELL_CAT <- "^[$][(](cat +|< *)(.*)[)]$"

# A file that a script in `folder` names, from there or from here; or NULL.
named_file <- function(name, folder) {
  paths <- c(if (!startsWith(name %||% "/", "/")) file.path(folder, name), name)
  found <- Filter(\(path) utils::file_test("-f", path), paths)
  if (length(found)) sub("^([.]/)+", "", found[1])
}

is_unexpanded <- function(text) grepl("[$`]", text)

unquoted <- function(text) gsub("\\\\\\r?\\n|[\"'\\\\]", "", text, perl = TRUE)

# `lines` gives the line on which each of `texts` starts.
split_words <- function(texts, lines, pattern) {
  matches <- gregexpr(pattern, texts, perl = TRUE, useBytes = TRUE)
  words <- regmatches(texts, matches)
  breaks <- gregexpr("\n", texts, fixed = TRUE, useBytes = TRUE)
  below <- Map(\(at, ends) findInterval(at[at > 0] - 1, ends[ends > 0]), matches, breaks)
  text <- as.character(unlist(words))
  Encoding(text) <- "UTF-8"
  list(text = text, line = rep(lines, lengths(words)) + as.integer(unlist(below)))
}

# The words that one written word stands for. Each keeps the line where its text was written.
expand_word <- function(text, line, variables, folder) {
  bare <- unquoted(text)
  known <- function(reference) variables[[sub("^\\W+(\\w+).*", "\\1", reference)]]
  if (grepl(sprintf("^%s$", SHELL_VARIABLE), bare) && !is.null(known(bare))) {
    return(known(bare))
  }
  references <- gregexpr(SHELL_VARIABLE, bare)
  regmatches(bare, references) <- list(vapply(regmatches(bare, references)[[1]], \(reference) {
    paste(known(reference)$text %||% reference, collapse = " ")
  }, ""))
  listed <- if (grepl(SHELL_CAT, bare)) named_file(sub(SHELL_CAT, "\\2", bare), folder)
  if (is.null(listed)) {
    return(list(text = bare, line = line))
  }
  split_words(paste(read_text(listed), collapse = " "), line, "\\S+")
}

expand_words <- function(words, variables, folder) {
  parts <- Map(\(text, line) list(text = text, line = line), unquoted(words$text), words$line)
  open <- is_unexpanded(words$text)
  parts[open] <- Map(expand_word, words$text[open], words$line[open], list(variables), folder)
  field <- function(name) unlist(lapply(parts, `[[`, name), use.names = FALSE)
  expanded <- list(text = as.character(field("text")), line = as.integer(field("line")))
  if (length(expanded$text) > MOST_SHELL_WORDS || sum(nchar(expanded$text)) > LARGEST_TEXT_BYTES) {
    refuse("a variable on line %d grows past the limit of a script's size", words$line[1])
  }
  expanded
}

# The words that NAME=VALUE, NAME+=VALUE or NAME=(VALUE...) gives its variable.
assigned_words <- function(text, line, variables, folder) {
  value <- sub("(?s)^\\w+[+]=", sprintf("${%s} ", sub("\\W.*", "", text)), text, perl = TRUE)
  value <- sub("(?s)^\\w+=|(?<=[}] )[(](.*)[)]$", "\\1", value, perl = TRUE)
  value <- sub("(?s)^[(](.*)[)]$", "\\1", value, perl = TRUE)
  value <- gsub("(?m)(^|\\s)#.*|[\"']|\\\\$", "", value, perl = TRUE)
  words <- split_words(value, line, sprintf("(?:%s|\\S)+", SHELL_COMMAND))
  expand_words(words, variables, folder)
}

# A row for each word, with its `text`, its `line` and the number of its `command`. Variables that
# the script sets are expanded, and so is $(cat FILE). A word `is_assigned` if it only went into a
# variable, and `is_cut` if the shell would end the command inside it.
shell_words <- function(lines, folder) {
  # A makefile's assignments have spaces.
  lines <- sub("^(\\w+) +(?:([+])|[:?])?= *(.*[^\\\\])$", '\\1\\2="\\3"', lines, perl = TRUE)
  script <- gsub("[$][(]dirname +\"?[$]0\"?[)]", ".", paste(lines, collapse = "\n"), perl = TRUE)
  tokens <- data.frame(split_words(script, 1L, SHELL_TOKEN))
  if (nrow(tokens) > MOST_SHELL_WORDS) {
    refuse("the script has more than the limit of %.0f words", MOST_SHELL_WORDS)
  }
  is_end <- tokens$text %in% c("\n", ";", "&", "|")
  tokens$command <- cumsum(is_end)
  tokens <- tokens[!is_end & !grepl("^(#|\\\\\\r?\\n)", tokens$text, perl = TRUE), ]
  bare <- gsub(paste0(SHELL_QUOTED, "|\\\\."), "", tokens$text, perl = TRUE)
  is_cut <- grepl("^--cfg=.*;", bare)
  is_assigned <- grepl("^\\w+[+]?=", tokens$text)
  variables <- list2env(list(PWD = list(text = ".", line = 1L)))
  parts <- Map(\(text, line) list(text = text, line = line), unquoted(tokens$text), tokens$line)
  for (i in which(is_assigned | is_unexpanded(tokens$text))) {
    expand <- if (is_assigned[i]) assigned_words else expand_word
    parts[[i]] <- expand(tokens$text[i], tokens$line[i], variables, folder)
    if (is_assigned[i]) variables[[sub("\\W.*", "", tokens$text[i])]] <- parts[[i]]
  }
  field <- function(name) unlist(lapply(parts, `[[`, name), use.names = FALSE)
  token <- rep(seq_along(parts), lengths(lapply(parts, `[[`, "text")))
  data.frame(
    text = as.character(field("text")), line = as.integer(field("line")),
    command = tokens$command[token], is_assigned = is_assigned[token], is_cut = is_cut[token]
  )
}
