#!/bin/sh
# The first process of a Docker daemon's own namespaces: unshare ... dockerd.sh FOLDER NETWORK-FLAG
# It has no network but loopback, its cgroups lie under the caller's, and it ends when its input does.
set -eu
folder=$1
cgroup=$(basename "$folder")
mount -t tmpfs run /run
ip link set lo up
if [ ! -e /sys/fs/cgroup/cgroup.controllers ]; then
  umount -R /sys/fs/cgroup
  mount -t tmpfs cgroups /sys/fs/cgroup
  while IFS=: read -r _ controller _; do
    case $controller in '' | name=*) continue ;; esac
    mkdir "/sys/fs/cgroup/$controller"
    mount -t cgroup -o "$controller" cgroup "/sys/fs/cgroup/$controller"
  done </proc/self/cgroup
fi

printf '{"deprecated-key-path":"%s/key.json"}' "$folder" >"$folder/daemon.json"
dockerd --version | grep -q 'version 20\.' || echo '{}' >"$folder/daemon.json"
dockerd --config-file "$folder/daemon.json" --data-root "$folder/data" --exec-root "$folder/exec" \
  --pidfile "$folder/pid" --host "unix://$folder/docker.sock" "$2" --iptables=false \
  --exec-opt native.cgroupdriver=cgroupfs --cgroup-parent "/$cgroup" --shutdown-timeout 1 >"$folder/log" 2>&1 </dev/null &
daemon=$!
while read -r line; do eval "$line" </dev/null >&2 & done
kill $daemon && wait $daemon || true
find /sys/fs/cgroup/*/"$cgroup" "/sys/fs/cgroup/$cgroup" -depth -type d -exec rmdir {} + 2>/dev/null || true
