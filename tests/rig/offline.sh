#!/bin/sh
# Runs a command in a new network namespace that has loopback alone.
# Where there is none to be had it runs the command as it is, and the tests that need one skip.
PATH="$PATH:/usr/sbin:/sbin"
loopback_then='ip link set lo up && exec "$@"'

if unshare --net sh -c "$loopback_then" sh true 2>/dev/null; then
  exec unshare --net sh -c "$loopback_then" sh "$@"
elif unshare --net --map-root-user sh -c "$loopback_then" sh true 2>/dev/null; then
  # Only root may bring loopback up, but agents behave differently as root, so an inner namespace restores the user.
  exec unshare --net --map-root-user sh -c "$loopback_then" sh unshare --map-user="$(id -u)" --map-group="$(id -g)" "$@"
fi
exec "$@"
