# Turns what cuobjdump says of a cubin's resources and SASS into the rows of benches/weight.
# `library` names the column, and `kernels` lists the kernels, with commas.
BEGIN { OFS = "\t" }

$1 == "Function" { name = $NF; sub(/:$/, "", name) }
$1 ~ /^REG:/ { for (i = 1; i <= 3; i++) { sub(/.*:/, "", $i); used[name, i] = $i } }
$1 ~ /^\/\*[0-9a-f]+\*\/$/ {
  address = $1; gsub(/^\/\*0*|\*\/$/, "", address)
  sub(/ *;.*/, ""); sub(/^[^\/]*\/[^\/]*\/ */, "")
  if ($1 == "NOP") next
  size[name]++
  if (/(^| )CALL/) calls[name]++
  if (name == "p") { code[size[name]] = $0; line_at["0x" address] = size[name] }
}

# Queues the rest of a path. `known` lists the predicates whose values the path has assumed.
function push(line, known, steps, constants, loads, stores) {
  paths[++pending] = line ";" known ";" steps ";" constants ";" loads ";" stores
}

# A mapped p is a path from entry to exit with one store, and no loop, call, trap, atomic or fence.
# The SASS does not say which such path a peer's address takes, so the shortest and longest bound it.
function walk_p(    state, line, known, steps, constants, loads, stores, text, guard, opposite, runs, word, count, i, found) {
  push(1, "", 0, 0, 0, 0)
  while (pending && ++visited < 1e6) {
    split(paths[pending--], state, ";")
    line = state[1] + 0; known = state[2]; steps = state[3] + 1; constants = state[4]; loads = state[5]; stores = state[6]
    text = code[line]; runs = 1
    if (text ~ /^@/) {
      guard = text; sub(/ .*/, "", guard); sub(/^[^ ]* +/, "", text)
      opposite = guard; if (!sub(/!/, "", opposite)) sub(/@/, "@!", opposite)
      if (index(known, opposite)) runs = 0
      else if (!index(known, guard) && text ~ /^(BRA|EXIT|ST|CALL|BPT|ATOM|RED|MEMBAR)/) {
        push(line, known opposite, steps - 1, constants, loads, stores)
        known = known guard
      }
    }
    if (runs) {
      if (text ~ /^(CALL|RET|BRX|BPT|ATOM|RED|MEMBAR|NANOSLEEP)/ || text ~ /^STG?\./ && ++stores > 1) continue
      # Bank 0 holds the parameters of the kernel.
      if (text ~ /c\[0x[1-9]/) constants++
      if (text ~ /^LD[GLS]?[. ]/) loads++
      count = split(text, word, /[ ,]+/)
      if (text == "EXIT") {
        found = steps " instructions; loads: " constants " constant, " loads " other"
        if (stores && (!fewest || steps < fewest)) { fewest = steps; shortest = found }
        if (stores && steps > most) { most = steps; longest = found }
        continue
      }
      if (text ~ /^BRA/) {
        if (line_at[word[count]] > line) push(line_at[word[count]], known, steps, constants, loads, stores)
        # A branch with an operand has a second condition.
        if (count == 2) continue
      }
      # An instruction that names a predicate may set it.
      for (i = 2; i <= count; i++) if (word[i] ~ /^U?P[0-9]$/) gsub("@!?" word[i], "", known)
    }
    if (line < size["p"]) push(line + 1, known, steps, constants, loads, stores)
  }
  if (pending || !most) shortest = longest = "not found"
  print "fact", library, "Mapped `p`, the shortest path with one store", shortest
  print "fact", library, "Mapped `p`, the longest", longest
}

END {
  total = split(kernels, names, ",")
  for (k = 1; k <= total; k++) {
    name = names[k]
    if (!size[name] || !((name, 1) in used)) { print "weight: cuobjdump shows no " name > "/dev/stderr"; exit 1 }
    print "kernel", library, name, used[name, 1], used[name, 2], used[name, 3], calls[name] + 0, size[name]
  }
  if (size["p"]) walk_p()
}
