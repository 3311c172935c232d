# Reads a configuration as users ship it: a platform, a <config> alone, or text with --cfg flags.
# Each reader returns `settings`, the `findings` in the file's form, and the `platform` if any.

MOST_SETTINGS <- 5000

platform_form_findings <- function(document, lines, path) {
  declared <- paste0(
    "<!DOCTYPE\\s+platform\\s+SYSTEM\\s+[\"']",
    "(https://simgrid.org|http://simgrid.gforge.inria.fr/simgrid)/simgrid.dtd[\"']"
  )
  version <- xml2::xml_attr(document, "version", default = "")
  configs <- xml2::xml_find_all(document, "//config")
  is_late <- xml2::xml_find_lgl(
    configs, "not(parent::platform) or preceding-sibling::*[not(self::config)]"
  )
  findings(
    if (identical(readBin(path, "raw", 3), as.raw(c(0xef, 0xbb, 0xbf)))) {
      at_line(fault("the file starts with a byte-order mark", ABORTS, "save it without one"), 1)
    },
    if (!grepl(declared, paste(lines, collapse = " "), perl = TRUE)) {
      at_line(
        fault("the DOCTYPE is missing, or not SimGrid's", ABORTS, paste("write", PLATFORM_DOCTYPE)),
        c(grep("<!DOCTYPE", lines, fixed = TRUE), 1)[1]
      )
    },
    if (!isTRUE(simgrid_number(version) >= 4)) {
      at_line(fault(
        sprintf("the platform's version is '%s'", excerpt(version)), ABORTS,
        "convert the file to version 4.1, with SimGrid's simgrid_update_xml"
      ), tag_lines(lines, "platform")[1])
    },
    if (any(is_late)) {
      at_line(
        fault(
          "<config> comes after or inside another tag", ABORTS, "make it <platform>'s first child"
        ),
        tag_lines(lines, "config")[is_late][1]
      )
    }
  )
}

read_platform_configuration <- function(path, lines) {
  read <- read_simgrid(path)
  document <- read$document
  list(
    settings = read$settings, platform = document,
    findings = findings(
      platform_form_findings(document, lines, path), link_findings(document, lines)
    )
  )
}

# platform-calibration writes a <config> for its user to paste into a platform.
read_config_fragment <- function(path, lines) {
  text <- gsub("<[?]xml.*?[?]>|<!DOCTYPE.*?>", "", paste(lines, collapse = "\n"), perl = TRUE)
  document <- tryCatch(
    suppressWarnings(xml2::read_xml(charToRaw(paste0("<config>", text, "</config>")))),
    error = \(condition) refuse("%s is garbled or cut: %s", path, conditionMessage(condition))
  )
  list(settings = platform_settings(document, lines))
}

FLAG_VALUE <- "(\"[^\"]*\"|'[^']*'|[^\\s\"']*:(\"[^\"]*\"|'[^']*')|[^\\s\"'`]+)"

# One flag can set several options, between commas or spaces.
read_flags <- function(lines) {
  lines <- sub("(^|\\s)#.*", "", lines, perl = TRUE)
  lines <- sub("^\\s*(?=(smpi|network)/[\\w-]+:)", "--cfg=", lines, perl = TRUE)
  at <- grep("--cfg=", lines, fixed = TRUE)
  flags <- regmatches(lines[at], gregexpr(paste0("--cfg=", FLAG_VALUE), lines[at], perl = TRUE))
  text <- gsub("^--cfg=|[\"'\\\\]", "", as.character(unlist(flags)))
  options <- strsplit(text, "[ ,]+(?=[A-Za-z][\\w/-]+:)", perl = TRUE)
  line <- rep(rep(at, lengths(flags)), lengths(options))
  options <- as.character(unlist(options))
  list(
    settings = new_settings(sub(":.*", "", options), sub("^[^:]*:?", "", options), line),
    findings = unquoted_finding(lines)
  )
}

unquoted_finding <- function(lines) {
  bare <- gsub("\"[^\"]*\"|'[^']*'|\\\\;", "", lines, perl = TRUE)
  cut <- grep("--cfg=\\S*;[0-9]", bare, perl = TRUE)
  is_continued <- grepl("(smpirun|--cfg).*\\\\$", c("", lines)[cut])
  in_command <- grepl("smpirun", lines[cut]) | is_continued
  if (any(in_command)) {
    at_line(fault(
      "a table's semicolons are not quoted", "the shell ends the command at the first one",
      "put the flag in quotes"
    ), cut[in_command][1])
  }
}

read_configuration <- function(path) {
  lines <- read_text(path)
  has <- function(pattern) any(grepl(pattern, lines, perl = TRUE))
  is_xml <- isTRUE(grepl("^\\s*<", lines[grepl("\\S", lines)][1]))
  configuration <- if (has("<platform\\b") && (is_xml || !has("--cfg="))) {
    read_platform_configuration(path, lines)
  } else if (is_xml || has("<prop\\b") && !has("--cfg=")) {
    read_config_fragment(path, lines)
  } else {
    read_flags(lines)
  }
  if (is.null(configuration$platform) && !nrow(configuration$settings)) {
    refuse("%s holds no SMPI configuration: no <platform>, no <config> and no --cfg= flag", path)
  }
  if (sum(!duplicated(configuration$settings[c("name", "value")])) > MOST_SETTINGS) {
    refuse("%s sets more than the limit of %d different options", path, MOST_SETTINGS)
  }
  configuration
}
