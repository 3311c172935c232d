# The one grammar of hostfiles, for the shell and for R. Prints "NAME COUNT LINE" for each entry.
#
# Spaces, commas or semicolons separate the entries, and # starts a comment. An entry is a name, or
# a list in Slurm's form such as node[1-4,7], which the caller expands. Its count of ranks is 1, or
# follows as in NAME:4 (MPICH), NAME slots=4 (Open MPI) or NAME 4 (LSF, Grid Engine).

function finish_entry() {
  if (name != "") print name, count, line
  name = ""
}

function take_word(word) {
  if (word ~ /^(slots|cpus?|count|np|ppn)=[0-9]+$/) {
    count = substr(word, index(word, "=") + 1) + 0
  } else if (word ~ /^[0-9]+$/ && name !~ /^[0-9]*$/ && !is_counted) {
    count = word + 0
    is_counted = 1
  } else if (word !~ /^[A-Za-z_-]+=/) {
    finish_entry()
    name = word
    line = NR
    count = 1
    is_counted = match(word, /:[0-9]+(:|$)/)
    if (is_counted) {
      name = substr(word, 1, RSTART - 1)
      count = substr(word, RSTART + 1) + 0
    }
    sub(/:[A-Za-z_-]+=.*/, "", name)
  }
}

function take_line(text,    words, total, i) {
  sub(/#.*/, "", text)
  gsub(/"/, "", text)
  gsub(/[ \t]*=[ \t]*/, "=", text)
  gsub(/[ \t]*:[ \t]*/, ":", text)
  # Grid Engine adds a queue and a range of processors.
  if (text ~ /^[^ \t]+[ \t]+[0-9]+[ \t]+[^ \t]+@/) sub(/[ \t]+[^ \t]+@.*/, "", text)
  # A comma between brackets belongs to its list.
  while (match(text, /\[[-0-9+]*,/))
    text = substr(text, 1, RSTART + RLENGTH - 2) "+" substr(text, RSTART + RLENGTH)
  total = split(text, words, /[ \t,;]+/)
  for (i = 1; i <= total; i++) {
    if (words[i] ~ /\[/) gsub(/\+/, ",", words[i])
    if (words[i] != "") take_word(words[i])
  }
  finish_entry()
}

{
  sub(/^\357\273\277/, "")
  parts = split($0, texts, "\r")
  for (part = 1; part <= parts; part++) take_line(texts[part])
}
