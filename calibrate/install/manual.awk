# Turns one command's --help into roff. It reads both our two columns and the layout of R's optparse.
function roff(text) {
  gsub(/\\/, "\\e", text)
  gsub(/-/, "\\-", text)
  gsub(/'/, "\\(aq", text)
  gsub(/`/, "\\(ga", text)
  sub(/^[ \t]+/, "", text)
  return "\\&" text
}

/^Usage: |^ +smpi-zoo / {
  sub(/^Usage: /, "")
  print "\\fB" roff($0) "\\fR\n.br"
  next
}

/^[ \t]*$/ || /^Options:$/ {
  is_new_paragraph = 1
  next
}

/^(  |\t)-/ {
  sub(/^[ \t]+/, "")
  gap = match($0, /  +/) ? RSTART : length($0) + 1
  print ".TP\n\\fB" roff(substr($0, 1, gap - 1)) "\\fR"
  if (gap <= length($0)) print roff(substr($0, gap))
  is_new_paragraph = 0
  next
}

{
  if (is_new_paragraph) print ".PP"
  is_new_paragraph = 0
  print roff($0)
}
