#!/bin/sh
# Stands in for the executors' java. It records each process id, and gives the second worker's executors another name
# for 127.0.0.1, because Spark starts a speculative task only on another host.
home=$(dirname "$0")/..
for argument; do
  case ${previous:-} in
    --executor-id) echo $$ >"$home/$argument.pid" ;;
    --worker-url) worker=$argument ;;
  esac
  previous=$argument
done
ln -s "$worker" "$home/first-worker" 2>/dev/null
[ "$(readlink "$home/first-worker")" = "$worker" ] || set -- "$@" --hostname localhost
exec "$REAL_JAVA" "$@"
