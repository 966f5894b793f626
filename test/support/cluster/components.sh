# shellcheck shell=bash
# Starts the cluster's long-lived programs, waits for them and explains a failed start. Sourced.

START_TIMEOUT_SECONDS=120
declare -A component_pids=()

# launch NAME COMMAND...
launch() {
  local name=$1
  shift
  # All are written in Go. Several clusters share a few cores, where more threads would only wake
  # each other, and memory is cheaper than collecting it.
  GOMAXPROCS=1 GOGC=600 "$@" </dev/null &>>"$CLUSTER_DIR/logs/$name.log" &
  component_pids[$name]=$!
}

# restart_when_killed PID_FILE COMMAND...
# Only SIGKILL brings COMMAND back, so that a bad flag fails the start instead of looping.
restart_when_killed() {
  local pid_file=$1 status=137
  shift
  while ((status == 137)); do
    "$@" &
    echo $! >"$pid_file.new"
    mv "$pid_file.new" "$pid_file"
    wait $! && status=0 || status=$?
  done
}

# await DESCRIPTION CHECK...
await() {
  local description=$1 deadline=$((SECONDS + START_TIMEOUT_SECONDS)) output name
  shift
  until output=$("$@" 2>&1); do
    for name in "${!component_pids[@]}"; do
      if ! kill -0 "${component_pids[$name]}" 2>/dev/null; then
        echo "$name exited during the wait for $description." >&2
        exit 1
      fi
    done
    if ((SECONDS > deadline)); then
      echo "Gave up on $description after $START_TIMEOUT_SECONDS s: $output" >&2
      exit 1
    fi
    sleep 0.2
  done
}

# For an EXIT trap. Being told to stop is not a failure.
report_failed_start() {
  (($? != 143)) || return 0
  echo 'The test cluster did not start.' >&2
  local name
  for name in "${!component_pids[@]}"; do
    printf '\n--- %s ---\n' "$name"
    tail -n 15 "$CLUSTER_DIR/logs/$name.log"
  done >&2
}
