# Turns lines of "LIBRARY ROW NANOSECONDS" into a table of medians and ratios.
NF == 3 && $3 ~ /^[0-9.]+$/ {
  if (!($2 in seen) && $2 !~ /^bare_|_rust$/) order[++rows] = $2
  seen[$2]
  key = $1 " " $2
  for (i = ++count[key]; i > 1 && sorted[key, i - 1] > $3 + 0; i--) sorted[key, i] = sorted[key, i - 1]
  sorted[key, i] = $3 + 0
}

function median(key) { return sorted[key, int((count[key] + 1) / 2)] }

function line(row, theirs, bare,    ours) {
  ours = median("symheap " row)
  printf "%-22s %12.1f", row, ours
  if (theirs) printf " %12.1f %8.1fx", theirs, theirs / ours
  if (bare) printf " %10.1f %+8.0f%%", bare, 100 * (ours / bare - 1)
  printf "\n"
}

END {
  printf "%-22s %12s %12s %9s %10s %9s\n", "ns", "symheap", "Open MPI", "speed-up", "bare", "over bare"
  for (r = 1; r <= rows; r++) {
    row = order[r]
    bare = median("symheap bare_" row)
    # Over TCP each of these is one round trip.
    if (!bare && row ~ /^(put_quiet.*|get|fetch_add|ping_pong)$/) bare = median("symheap bare_socket")
    line(row, median("peer " row), bare)
    if ((row "_rust") in seen) line(row "_rust", median("peer " row), 0)
  }
}
