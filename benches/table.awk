# Turns lines of "LIBRARY ROW NANOSECONDS [DISTANCE]" into a table of medians and ratios. Figures
# taken with the cores at another distance than usual are left out, so that like meets like.
(NF == 3 || NF == 4) && $3 ~ /^[0-9.]+$/ {
  if (!($2 in seen) && $2 !~ /^bare_|_rust$/) order[++rows] = $2
  seen[$2]
  if (NF == 3) add($1 " " $2, $3)
  else { add("distance", $4); placed[++placements] = $0 }
}

function add(key, value,    i) {
  for (i = ++count[key]; i > 1 && sorted[key, i - 1] > value + 0; i--) sorted[key, i] = sorted[key, i - 1]
  sorted[key, i] = value + 0
}

function median(key) { return sorted[key, int((count[key] + 1) / 2)] }

function line(row, theirs, bare,    ours) {
  ours = median("symheap " row)
  if (!ours || !theirs) { printf "%-24s the cores moved: take more rounds\n", row; return }
  printf "%-24s %12.1f %12.1f %8.2fx", row, ours, theirs, theirs / ours
  if (bare) printf " %10.1f %+8.0f%%", bare, 100 * (ours / bare - 1)
  printf "\n"
}

END {
  usual = median("distance")
  for (p = 1; p <= placements; p++) {
    split(placed[p], field)
    if (field[4] < usual * 1.3 && field[4] > usual / 1.3) add(field[1] " " field[2], field[3])
    else left_out++
  }
  printf "%-24s %12s %12s %9s %10s %9s\n", "ns", "symheap", "Open MPI", "speed-up", "bare", "over bare"
  for (r = 1; r <= rows; r++) {
    row = order[r]
    bare = median("symheap bare_" row)
    # Over TCP each of these is one round trip.
    if (!bare && row ~ /^(put_quiet.*|get|fetch_add|ping_pong)$/) bare = median("symheap bare_socket")
    line(row, median("peer " row), bare)
    if ((row "_rust") in seen) line(row "_rust", median("peer " row), 0)
  }
  if (usual) printf "The cores were %d ns apart and back; %d of %d figures, taken at other distances, are left out.\n", usual, left_out, placements
}
